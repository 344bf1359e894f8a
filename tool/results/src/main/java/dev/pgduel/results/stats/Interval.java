package dev.pgduel.results.stats;

import java.util.Arrays;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** An estimate with its 95% interval. One sample gives no interval. */
public record Interval(
        double estimate, @Nullable Double low, @Nullable Double high) {
    public static Interval point(double estimate) {
        return new Interval(estimate, null, null);
    }

    /** The geometric mean, with a t interval on the logarithms. Values that include a zero give their plain mean. */
    public static Interval ofSamples(double[] values) {
        return values.length > 1 && Arrays.stream(values).allMatch(value -> value > 0)
                ? Difference.ofMean(Arrays.stream(values).map(Math::log).toArray())
                        .ratio()
                : point(Arrays.stream(values).average().orElse(0));
    }

    /** How far the upper end lies from the estimate, as a share of it; infinite where there is no interval. */
    public double margin() {
        return high == null ? Double.POSITIVE_INFINITY : high / estimate - 1;
    }

    public boolean within(double least, double most) {
        return low != null && high != null && low >= least && high <= most;
    }

    /** The two ends, or a dash. */
    public String range(DoubleFunction<String> format) {
        return low == null || high == null ? "-" : format.apply(low) + " to " + format.apply(high);
    }

    /** An interval as wide, in proportion, around another estimate. */
    public Interval around(double other) {
        return low == null || high == null
                ? point(other)
                : new Interval(other, other * low / estimate, other * high / estimate);
    }
}
