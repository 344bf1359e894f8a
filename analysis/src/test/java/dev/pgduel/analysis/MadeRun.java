package dev.pgduel.analysis;

import dev.pgduel.format.Evidence;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.RunFolder;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.Turn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.HdrHistogram.Histogram;

/** Makes runs whose right answer is known. */
public final class MadeRun {
    private final Map<String, Double> rates = new LinkedHashMap<>();
    private final List<Turn> turns = new ArrayList<>();
    public RunKind command = RunKind.JMH;
    public int rounds = 3;
    public boolean quick;
    public String cold = "";
    public Map<String, Long> errors = Map.of();
    public long waitingCpuNanos;

    /** Adds a contender. The first is the baseline, and one whose label ends in "piped" pipelines. */
    public MadeRun with(String label, double perSecond) {
        rates.put(label, perSecond);
        return this;
    }

    public StoredRun build() {
        Random random = new Random(5);
        turns.clear();
        List<Manifest.JvmOfRound> jvms = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            for (Map.Entry<String, Double> contender : rates.entrySet()) {
                jvms.add(new Manifest.JvmOfRound(
                        round,
                        contender.getKey(),
                        !contender.getKey().equals(cold),
                        List.of(new Manifest.WarmupStep(1, 900, 0.5), new Manifest.WarmupStep(2, 1_000, 0)),
                        1_900,
                        20,
                        300L << 20));
                for (int threads : List.of(5, 20)) {
                    long calls = Math.round(contender.getValue() * (1 + 0.002 * random.nextGaussian()));
                    Histogram latency = new Histogram(2);
                    latency.recordValueWithCount(100, calls);
                    turns.add(new Turn(
                            round,
                            contender.getKey(),
                            new Point(threads, 10, 0L, null),
                            1_000_000_000,
                            calls,
                            0,
                            errors,
                            Turn.encode(latency),
                            new Turn.JvmUse(calls * 20_000, calls * 1_500, 0, 4_000_000_000L, waitingCpuNanos),
                            null,
                            null,
                            null));
                }
            }
        }
        List<Manifest.Entry> entries = rates.keySet().stream()
                .map(label -> new Manifest.Entry(
                        label, label, "made", null, label.endsWith("piped"), Map.of("note", label), List.of()))
                .toList();
        Manifest manifest = new Manifest(
                1,
                "test",
                command,
                "2026-01-01T00:00:00Z",
                5,
                quick,
                null,
                "echo",
                "equal",
                entries.get(0).label(),
                new Manifest.Machine("Linux", "made", 2, 1L << 30),
                new Manifest.Jvm("17", "made", "made", List.of()),
                new Manifest.Server("15", "made", Map.of()),
                new Manifest.Progress(true, rounds, 1, null, entries, jvms, List.of(), Evidence.NOTHING));
        return new StoredRun("rounds: " + rounds + "\n", manifest, List.copyOf(turns), false);
    }

    public Path store(Path folder) throws IOException {
        StoredRun run = build();
        RunFolder stored = RunFolder.claim(folder, run.scenario());
        stored.write(run.manifest());
        for (Turn turn : run.turns()) {
            stored.append(turn);
        }
        return folder;
    }
}
