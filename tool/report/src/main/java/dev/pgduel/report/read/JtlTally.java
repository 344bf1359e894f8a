package dev.pgduel.report.read;

import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Latency;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.OpenIntToDoubleHashMap;

/** The statistics of JMeter's dashboard for one label. Times are whole milliseconds, so counting each is exact and small. */
final class JtlTally {
    private final OpenIntToDoubleHashMap countByMillis = new OpenIntToDoubleHashMap(0.0);
    private long samples;
    private long errors;
    private double totalMillis;

    /** Whether a line stood for several samples, whose own times are lost. */
    boolean summed;

    long firstStart = Long.MAX_VALUE;
    long lastEnd = Long.MIN_VALUE;

    /** Counts a sample, and says whether its time is a new one. */
    boolean add(long startMillis, JtlSample sample) {
        samples += sample.count();
        errors += sample.errors();
        summed |= sample.count() > 1;
        totalMillis += sample.elapsedMillis();
        firstStart = Math.min(firstStart, startMillis);
        lastEnd = Math.max(lastEnd, startMillis + sample.eachMillis());
        return count(sample.eachMillis(), sample.count());
    }

    void addAll(JtlTally other) {
        samples += other.samples;
        summed |= other.summed;
        errors += other.errors;
        totalMillis += other.totalMillis;
        firstStart = Math.min(firstStart, other.firstStart);
        lastEnd = Math.max(lastEnd, other.lastEnd);
        Arrays.stream(other.times()).forEach(millis -> count(millis, other.countByMillis.get(millis)));
    }

    private boolean count(int millis, double more) {
        double before = countByMillis.get(millis);
        countByMillis.put(millis, before + more);
        return before == 0;
    }

    /** Samples over the time from the first start to the last end. JMeter's clock shows no less than a millisecond. */
    double perSecond() {
        return samples * 1e3 / Math.max(1, lastEnd - firstStart);
    }

    Figures figures() {
        if (summed) {
            return new Figures(
                    samples,
                    errors,
                    Latency.of(totalMillis * 1e3 / samples, null, null, at -> null),
                    Figures.Cost.NONE);
        }
        int[] times = times();
        Latency latency =
                Latency.of(totalMillis * 1e3 / samples, times[0] * 1e3, times[times.length - 1] * 1e3, percentile -> {
                    // JMeter interpolates between the two samples around rank p(n + 1).
                    double rank = Math.max(1, Math.min((double) samples, percentile * (samples + 1) / 100));
                    double below = atRank(times, Math.floor(rank));
                    return Math.rint(1e6
                                    * (below + (rank - Math.floor(rank)) * (atRank(times, Math.ceil(rank)) - below)))
                            / 1e3;
                });
        return new Figures(samples, errors, latency, Figures.Cost.NONE);
    }

    private int atRank(int[] times, double rank) {
        int i = 0;
        for (double seen = countByMillis.get(times[0]); seen < rank; ) {
            seen += countByMillis.get(times[++i]);
        }
        return times[i];
    }

    private int[] times() {
        IntStream.Builder times = IntStream.builder();
        for (OpenIntToDoubleHashMap.Iterator each = countByMillis.iterator(); each.hasNext(); ) {
            each.advance();
            times.add(each.key());
        }
        return times.build().sorted().toArray();
    }

    boolean isEmpty() {
        return samples == 0;
    }
}
