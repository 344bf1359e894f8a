package dev.pgduel.results.input;

import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Latency;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** One job's pgbench log: a line for each transaction, or for each interval. */
public final class PgbenchLog {
    /** A first column past this is a time in seconds since 1970, and not a client's number. */
    private static final long EARLIEST_SECOND = 100_000_000;

    public static final int MOST_INTERVALS = 500_000;

    private static final int MOST_CLIENTS = 100_000;

    /**
     * Up to release 14 an interval has 6 columns, 10 with --rate, and 11 with --latency-limit too. Releases 15 to 18 always
     * write 15, and release 19 adds one.
     */
    private static final Set<Integer> INTERVAL_WIDTHS = Set.of(6, 10, 11, 15, 16);

    private static final int SKIPPED_COLUMN = 10;
    private static final int FIRST_FAILURE_COLUMN = 13;

    public final List<Warning> warnings = new ArrayList<>();
    /** Transactions by the second that they ended in, or that their interval began in. */
    public final NavigableMap<Long, Long> counts = new TreeMap<>();

    private final Histogram micros = new Histogram(3);

    /** The least and the greatest number of each client's transactions. */
    private final Map<Long, LongSummaryStatistics> numbersByClient = new HashMap<>();

    /** Of an aggregated log, the rate over its whole intervals. */
    private double wholeIntervalsPerSecond = Double.NaN;

    private long transactions;
    private long failures;
    private double totalMicros;
    private double minMicros = Double.POSITIVE_INFINITY;
    private double maxMicros;
    private double firstSecond = Double.POSITIVE_INFINITY;
    private double lastSecond;
    public long intervalSeconds = 1;

    public PgbenchLog() {}

    public PgbenchLog(Layout layout) throws IOException {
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
                    if (aggregated && !INTERVAL_WIDTHS.contains(width) && !records.atUnfinishedEnd()) {
                        throw records.file.problem(
                                row.line(),
                                "an interval has " + width
                                        + " columns, and pgbench 10 to 19 writes 6, 10, 11, 15 or 16. Name a log as pgbench wrote it.");
                    }
                }
                try {
                    // pgbench ends every line, so one with no line break has lost its end.
                    if (fields.size() != width || width < 6 || records.atUnfinishedEnd()) {
                        records.reject(
                                row,
                                "it has " + fields.size() + " columns, and the first line has " + width
                                        + ". Give each log a file of its own.");
                    } else if (aggregated && counts.containsKey(whole(fields.get(0)))) {
                        records.reject(row, "this interval stands twice. Give each job's log a file of its own.");
                    } else if (aggregated) {
                        addInterval(fields);
                    } else {
                        addTransaction(fields);
                    }
                } catch (NumberFormatException e) {
                    records.reject(row, "a value is not a whole number from 0. Fix the line, or remove it.");
                }
                if (counts.size() > MOST_INTERVALS || numbersByClient.size() > MOST_CLIENTS) {
                    throw records.file.problem("it is past the limit of " + Numbers.plain(MOST_INTERVALS)
                            + " seconds or " + Numbers.plain(MOST_CLIENTS) + " clients. Split it.");
                }
            }
            if (aggregated) {
                closeIntervals(records.file);
            } else {
                scaleUpASample(layout);
            }
            warnings.addAll(records.warnings());
        }
    }

    private void addTransaction(List<String> fields) {
        long second = whole(fields.get(4));
        double ended = second + whole(fields.get(5)) / 1e6;
        boolean failed = fields.get(2).matches("skipped|failed|serialization|deadlock|other");
        long latency = failed ? 0 : whole(fields.get(2));
        numbersByClient
                .computeIfAbsent(whole(fields.get(0)), absent -> new LongSummaryStatistics())
                .accept(whole(fields.get(1)));
        span(ended - latency / 1e6, ended);
        if (failed) {
            failures++;
        } else {
            micros.recordValue(latency);
            add(second, 1, (double) latency, (double) latency, (double) latency);
        }
    }

    /** With --sampling-rate only some transactions are logged, but each client still numbers them all. */
    private void scaleUpASample(Layout layout) {
        double numbered = numbersByClient.values().stream()
                .mapToDouble(numbers -> numbers.getMax() - numbers.getMin() + 1.0)
                .sum();
        double scale = numbered / (transactions + failures);
        if (scale > 1) {
            warnings.add(
                    new Warning(
                            Warning.Kind.SAMPLED,
                            layout.path().getFileName() + " holds " + Numbers.percent(1 / scale)
                                    + " of its transactions, by their numbers. Counts and rates are scaled up, and latency is that of the sample."));
            long logged = transactions;
            transactions = Math.round(transactions * scale);
            failures = Math.round(failures * scale);
            totalMicros *= logged == 0 ? 0 : (double) transactions / logged;
            counts.replaceAll((second, count) -> Math.round(count * scale));
        }
    }

    private void addInterval(List<String> fields) {
        long skipped = fields.size() > SKIPPED_COLUMN ? whole(fields.get(SKIPPED_COLUMN)) : 0;
        // Up to release 14, the count includes the skipped transactions.
        long done = whole(fields.get(1)) - (fields.size() == SKIPPED_COLUMN + 1 ? skipped : 0);
        if (done < 0) {
            throw new NumberFormatException();
        }
        long failed = fields.stream()
                .skip(FIRST_FAILURE_COLUMN)
                .mapToLong(PgbenchLog::whole)
                .sum();
        add(whole(fields.get(0)), done, (double) whole(fields.get(2)), (double) whole(fields.get(4)), (double)
                whole(fields.get(5)));
        failures += skipped + failed;
    }

    private void closeIntervals(TextFile file) {
        List<Long> starts = List.copyOf(counts.keySet());
        intervalSeconds = IntStream.range(1, starts.size())
                .mapToLong(i -> starts.get(i) - starts.get(i - 1))
                .min()
                .orElseThrow(() ->
                        file.problem("one interval does not show how long it was. Run pgbench for at least two."));
        // pgbench dates the first interval from the start of a second that it began in, and never writes an unfinished
        // last one.
        wholeIntervalsPerSecond =
                (transactions - counts.firstEntry().getValue()) / ((counts.size() - 1.0) * intervalSeconds);
        if (counts.lastKey() - counts.firstKey() != (counts.size() - 1) * intervalSeconds) {
            warnings.add(
                    new Warning(
                            Warning.Kind.TRUNCATED,
                            "Some intervals are missing from a log, though pgbench writes them all. The rate is that of the others."));
        }
    }

    private static long whole(String text) {
        long value = Long.parseLong(text);
        if (value < 0 || value > 1e15) {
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
    public static PgbenchLog sum(Collection<PgbenchLog> logs) {
        PgbenchLog sum = new PgbenchLog();
        for (PgbenchLog log : logs) {
            sum.add(0, log.transactions, log.totalMicros, log.minMicros, log.maxMicros);
            sum.micros.add(log.micros);
            sum.failures += log.failures;
            sum.span(log.firstSecond, log.lastSecond);
        }
        if (logs.stream().anyMatch(log -> !Double.isNaN(log.wholeIntervalsPerSecond))) {
            sum.wholeIntervalsPerSecond =
                    logs.stream().mapToDouble(PgbenchLog::perSecond).sum();
        }
        return sum;
    }

    public double perSecond() {
        if (!Double.isNaN(wholeIntervalsPerSecond)) {
            return wholeIntervalsPerSecond;
        }
        return lastSecond > firstSecond ? transactions / (lastSecond - firstSecond) : 0;
    }

    public Figures figures() {
        Latency latency = transactions == 0
                ? Latency.NONE
                : Latency.of(
                        totalMicros / transactions,
                        minMicros,
                        maxMicros,
                        Double.isNaN(wholeIntervalsPerSecond) ? Latency.percentiles(micros) : at -> null);
        return new Figures(transactions, failures, latency, Figures.Cost.NONE);
    }

    /** Each job's transactions a second, by the second from the start at which each interval began. */
    public static List<SortedMap<Long, Double>> ratesByJob(List<Path> files) throws IOException {
        List<PgbenchLog> logs = new ArrayList<>();
        for (Path file : files) {
            logs.add(new PgbenchLog(Layout.of(file)));
        }
        long start = logs.stream().mapToLong(log -> log.counts.firstKey()).min().orElse(0);
        return logs.stream()
                .map(log -> {
                    SortedMap<Long, Double> rates = new TreeMap<>();
                    log.counts.forEach(
                            (second, count) -> rates.put(second - start, (double) count / log.intervalSeconds));
                    return rates;
                })
                .toList();
    }
}
