package dev.pgduel.results.summary;

import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The latency of a cell's calls. A percentile is null where too few calls lie beyond it. */
public record Latency(
        @Nullable Double meanMicros,
        @Nullable Double minMicros,
        @Nullable Double p50Micros,
        @Nullable Double p90Micros,
        @Nullable Double p95Micros,
        @Nullable Double p99Micros,
        @Nullable Double p999Micros,
        @Nullable Double maxMicros) {
    public static final Latency NONE = new Latency(null, null, null, null, null, null, null, null);
    public static final int LEAST_CALLS_BEYOND = 100;

    /** The fewest calls beyond a percentile for one script or one round. It is lower than for a cell, since those have fewer calls, and a round's noise shows in the interval. */
    public static final int FEWEST_CALLS_BEYOND = 10;

    public static Latency of(Histogram micros) {
        return micros.getTotalCount() == 0
                ? NONE
                : of(
                        micros.getMean(),
                        (double) micros.getMinValue(),
                        (double) micros.getMaxValue(),
                        percentiles(micros));
    }

    /** A histogram's percentiles, as far as it has the calls for them. */
    public static Percentiles percentiles(Histogram micros) {
        return percentiles(micros, LEAST_CALLS_BEYOND);
    }

    static Percentiles percentiles(Histogram micros, int callsBeyond) {
        return percentile -> micros.getTotalCount() * (100 - percentile) / 100 + 1e-6 < callsBeyond
                ? null
                : Double.valueOf((double) micros.getValueAtPercentile(percentile));
    }

    public static Latency of(double mean, @Nullable Double min, @Nullable Double max, Percentiles at) {
        return new Latency(mean, min, at.micros(50), at.micros(90), at.micros(95), at.micros(99), at.micros(99.9), max);
    }

    /** Where a source's percentiles come from. */
    public interface Percentiles {
        @Nullable
        Double micros(double percentile);
    }
}
