package dev.pgduel.report.read;

import dev.pgduel.results.input.TextFile;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.text.Numbers;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a JMH result.
 *
 * @param forks each fork's mean score; empty where the file does not keep them
 * @param percentiles in the score's unit, for sample mode
 */
record JmhRow(
        Cell.Score score,
        int threads,
        List<Double> forks,
        Map<Double, Double> percentiles,
        @Nullable Double bytesPerOperation,
        List<Double> bytesByFork) {
    static final int MOST_ROWS = 10_000;

    private static final Map<String, Double> SECONDS = Map.of(
            "ns", 1e-9, "us", 1e-6, "µs", 1e-6, "ms", 1e-3, "s", 1.0, "min", 60.0, "hr", 3_600.0, "day", 86_400.0);

    /** A score as operations a second, or null if its unit is not a rate. */
    @Nullable
    Double perSecond(double value) {
        Double seconds = isPrimary() && unit().startsWith("ops/") ? SECONDS.get(unit().substring(4)) : null;
        return seconds == null ? null : value / seconds;
    }

    /** A score as microseconds an operation, or null if its unit is not a time. */
    @Nullable
    Double micros(double value) {
        Double seconds = isPrimary() ? SECONDS.get(unit().replaceFirst("/op$", "")) : null;
        return seconds == null ? null : value * seconds * 1e6;
    }

    /** A CSV file gives profilers' figures and percentiles rows of their own, named {@code benchmark:figure}. */
    private boolean isPrimary() {
        return !score.benchmark().contains(":");
    }

    private String unit() {
        return score.unit().toLowerCase(Locale.ROOT);
    }

    static void add(TextFile file, List<JmhRow> rows, JmhRow row) {
        if (rows.size() >= MOST_ROWS) {
            throw file.problem("it has more rows than the limit of " + Numbers.plain(MOST_ROWS) + ". Split the file.");
        }
        rows.add(row);
    }

    @Nullable
    Double bytesOfFork(int index) {
        return index < bytesByFork.size() && Double.isFinite(bytesByFork.get(index)) ? bytesByFork.get(index) : null;
    }
}
