package dev.pgduel.results.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A run of {@code sustain}, {@code pgbench} or {@code fsync}, as its folder holds it.
 *
 * @param cutOff whether a file ends in the middle of a line
 */
public record SustainedRun(
        StoredRun stored, List<Leg> legs, List<Window> windows, List<Reading> readings, boolean cutOff) {
    public static final String LEGS = "legs.json";
    public static final String WINDOWS = "windows.jsonl";
    public static final String PROBES = "probes.jsonl";

    /** Reads the rest of a run whose manifest has been read. */
    public static SustainedRun read(Path folder, StoredRun stored) {
        Path file = folder.resolve(LEGS);
        List<Leg> legs;
        try {
            legs = List.of(Json.MAPPER.readValue(RunFiles.text(file), Leg[].class));
        } catch (IOException | NullPointerException e) {
            throw new UnusableFileException(file + " is damaged. Restore it from a copy.", e);
        }
        Map<Integer, Window> latest = new HashMap<>();
        RunFiles.Lines<Window> windows = RunFiles.lines(folder.resolve(WINDOWS), Window.class, "window", window -> {
            Window before = latest.getOrDefault(window.leg(), new Window(0, 0, 0, null));
            latest.put(window.leg(), window);
            return unless(window.leg() >= 1
                    && window.leg() <= legs.size()
                    && window.nanos() > before.nanos()
                    && window.row() >= before.row()
                    && (window.latency() == null
                            || Turn.decode(window.latency()).getTotalCount() == window.row() - before.row()));
        });
        RunFiles.Lines<Reading> readings = RunFiles.lines(
                folder.resolve(PROBES),
                Reading.class,
                "reading",
                reading -> unless(reading.toNanos() > reading.fromNanos()));
        return new SustainedRun(
                stored, legs, windows.values(), readings.values(), windows.cutOff() || readings.cutOff());
    }

    private static Optional<String> unless(boolean sound) {
        return sound ? Optional.empty() : Optional.of("its figures disagree");
    }

    public List<Window> windowsOf(Leg leg) {
        return windows.stream().filter(window -> window.leg() == leg.number()).toList();
    }

    public List<Reading> readingsOf(Leg leg) {
        return readings.stream()
                .filter(reading -> reading.leg() == leg.number())
                .toList();
    }

    /** Returns the noun for what the run counts. */
    public String noun() {
        return switch (stored.manifest().command()) {
            case PGBENCH -> "transaction";
            case FSYNC -> "write";
            default -> "row";
        };
    }
}
