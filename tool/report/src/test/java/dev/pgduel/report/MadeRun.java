package dev.pgduel.report;

import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;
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
    public String starving = "";
    public Integer rate;
    public Double precision;
    public List<Cores> placements = List.of(Cores.SPLIT);
    public Map<String, Integer> latencyMicros = Map.of();
    public Map<String, Map<String, Long>> errorsOf = Map.of();
    public ToDoubleBiFunction<String, Point> factor = (label, point) -> 1;
    public ToDoubleBiFunction<String, Integer> cpuFactor = (label, round) -> 1;
    public ToDoubleBiFunction<String, Integer> latencyFactor = (label, round) -> 1;
    public Evidence evidence = Evidence.NOTHING;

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
                        300L << 20,
                        null));
                for (Point point : placements.stream()
                        .flatMap(cores ->
                                Stream.of(5, 20).map(threads -> new Point(threads, 10, 0L, rate).withCores(cores)))
                        .toList()) {
                    long calls = Math.round(contender.getValue()
                            * factor.applyAsDouble(contender.getKey(), point)
                            * (1 + 0.002 * random.nextGaussian()));
                    Histogram latency = new Histogram(2);
                    latency.recordValueWithCount(
                            (long) (latencyMicros.getOrDefault(contender.getKey(), 100)
                                    * latencyFactor.applyAsDouble(contender.getKey(), round)),
                            calls);
                    turns.add(new Turn(
                            round,
                            contender.getKey(),
                            point,
                            1_000_000_000,
                            calls,
                            0,
                            errorsOf.getOrDefault(contender.getKey(), errors),
                            Turn.encode(latency),
                            new Turn.JvmUse(
                                    (long) (calls * 20_000 * cpuFactor.applyAsDouble(contender.getKey(), round)),
                                    calls * 1_500,
                                    0,
                                    4_000_000_000L,
                                    waitingCpuNanos),
                            null,
                            null,
                            null,
                            null,
                            null,
                            contender.getKey().equals(starving) ? 0.02 : 0.9,
                            null));
                }
            }
        }
        List<Manifest.Entry> entries = rates.keySet().stream()
                .map(label -> new Manifest.Entry(
                        label, label, "made", null, label.endsWith("piped"), Map.of("note", label), List.of()))
                .toList();
        Manifest manifest = new Manifest(
                Manifest.FORMAT,
                "test",
                command,
                "2026-01-01T00:00:00Z",
                5,
                quick,
                null,
                null,
                "echo",
                "echo",
                "equal",
                entries.get(0).label(),
                new Manifest.Machine("Linux", "made", 2, 1L << 30, "made", 1),
                new Manifest.Jvm("17", "made", "made", List.of()),
                new Manifest.Server("15", "private, made", true, Map.of()),
                Map.of(),
                new Manifest.Progress(
                        true, rounds, 1, null, entries, jvms, List.of(), evidence, null, Map.of(), null, precision));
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
