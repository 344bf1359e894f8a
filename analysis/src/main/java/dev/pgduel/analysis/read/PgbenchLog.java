package dev.pgduel.analysis.read;

import dev.pgduel.analysis.summary.Figures;
import dev.pgduel.analysis.summary.Latency;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** One job's pgbench log: a line for each transaction, or for each interval with six or up to fifteen columns. */
final class PgbenchLog {
    /** A first column past this is a time in seconds since 1970, and not a client's number. */
    private static final long EARLIEST_SECOND = 100_000_000;

    private static final int MOST_INTERVALS = 2_000_000;

    final List<Warning> warnings = new ArrayList<>();
    /** Transactions by the second that they ended in, or that their interval began in. */
    final NavigableMap<Long, Long> counts = new TreeMap<>();

    private final Histogram micros = new Histogram(3);
    private long transactions;
    private long failures;
    private double totalMicros;
    private double minMicros = Double.POSITIVE_INFINITY;
    private double maxMicros;
    private double firstSecond = Double.POSITIVE_INFINITY;
    private double lastSecond;
    long intervalSeconds = 1;

    PgbenchLog() {}

    PgbenchLog(Layout layout) throws IOException {
        try (Records records = new Records(layout)) {
            int width = 0;
            boolean aggregated = false;
            for (Records.Row row = records.next(); row != null; row = records.next()) {
                List<String> fields =
                        row.fields().stream().filter(field -> !field.isEmpty()).toList();
                if (width == 0) {
                    width = fields.size();
                    aggregated = fields.get(0).length()
                            >= Long.toString(EARLIEST_SECOND).length();
                }
                try {
                    // pgbench ends every line, so one with no line break has lost its end.
                    if (fields.size() != width || width < 6 || records.atUnfinishedEnd()) {
                        records.reject(
                                row,
                                "it has " + fields.size() + " columns, and the first line has " + width
                                        + ". Give each log a file of its own.");
                    } else if (aggregated) {
                        addInterval(fields);
                    } else {
                        addTransaction(fields);
                    }
                } catch (NumberFormatException e) {
                    records.reject(row, "a value is not a whole number from 0. Mend the line, or remove it.");
                }
                if (counts.size() > MOST_INTERVALS) {
                    throw records.file.problem("it covers more seconds than the limit of "
                            + Numbers.plain(MOST_INTERVALS) + ". Split it.");
                }
            }
            if (aggregated) {
                closeIntervals(records.file);
            }
            warnings.addAll(records.warnings());
        }
    }

    private void addTransaction(List<String> fields) {
        if (fields.get(2).matches("skipped|failed|serialization|deadlock")) {
            failures++;
            return;
        }
        long latency = whole(fields.get(2));
        long second = whole(fields.get(4));
        double ended = second + whole(fields.get(5)) / 1e6;
        micros.recordValue(latency);
        add(second, 1, (double) latency, (double) latency, (double) latency);
        span(ended - latency / 1e6, ended);
    }

    private void addInterval(List<String> fields) {
        add(
                whole(fields.get(0)),
                whole(fields.get(1)),
                (double) whole(fields.get(2)),
                (double) whole(fields.get(4)),
                (double) whole(fields.get(5)));
        // Skipped transactions, and in the newer form serialization and deadlock failures.
        failures += IntStream.of(10, 13, 14)
                .filter(column -> column < fields.size())
                .mapToLong(column -> whole(fields.get(column)))
                .sum();
    }

    private void closeIntervals(TextFile file) {
        List<Long> starts = List.copyOf(counts.keySet());
        intervalSeconds = IntStream.range(1, starts.size())
                .mapToLong(i -> starts.get(i) - starts.get(i - 1))
                .min()
                .orElseThrow(() ->
                        file.problem("one interval does not show how long it was. Run pgbench for at least two."));
        span((double) counts.firstKey(), (double) (counts.lastKey() + intervalSeconds));
    }

    private static long whole(String text) {
        long value = Long.parseLong(text);
        if (value < 0 || value > 1e17) {
            throw new NumberFormatException();
        }
        return value;
    }

    private void add(long second, long count, double sum, double min, double max) {
        counts.merge(second, count, Long::sum);
        transactions += count;
        totalMicros += sum;
        minMicros = count > 0 ? Math.min(minMicros, min) : minMicros;
        maxMicros = Math.max(maxMicros, max);
    }

    private void span(double from, double to) {
        firstSecond = Math.min(firstSecond, from);
        lastSecond = Math.max(lastSecond, to);
    }

    /** Several jobs as one, without their counts by the second. */
    static PgbenchLog sum(Collection<PgbenchLog> logs) {
        PgbenchLog sum = new PgbenchLog();
        for (PgbenchLog log : logs) {
            sum.add(0, log.transactions, log.totalMicros, log.minMicros, log.maxMicros);
            sum.micros.add(log.micros);
            sum.failures += log.failures;
            sum.span(log.firstSecond, log.lastSecond);
        }
        return sum;
    }

    double perSecond() {
        return lastSecond > firstSecond ? transactions / (lastSecond - firstSecond) : 0;
    }

    Figures figures() {
        Latency latency = transactions == 0
                ? Latency.NONE
                : Latency.of(
                        totalMicros / transactions,
                        minMicros,
                        maxMicros,
                        micros.getTotalCount() == transactions ? Latency.percentiles(micros) : at -> null);
        return new Figures(transactions, failures, latency, Figures.Cost.NONE);
    }
}
