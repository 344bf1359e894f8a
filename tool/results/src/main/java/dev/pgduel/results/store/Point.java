package dev.pgduel.results.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The conditions of a cell. A part is null where the source does not have it.
 *
 * @param threads the calls in flight; null also stands for all thread counts together
 * @param pool the pool that was asked for; null where each library kept its own
 * @param delayMicros the round-trip time that was added
 * @param rate the calls offered each second; null for a closed loop
 * @param variant whatever else sets cells apart, such as a JMH row's parameters
 */
public record Point(
        @Nullable Integer threads,
        @Nullable Integer pool,
        @Nullable Long delayMicros,
        @Nullable Integer rate,
        @Nullable String variant,
        @Nullable Cores cores) {

    public static final Point NONE = new Point(null, null, null, null);
    public static final Comparator<Point> ORDER = Comparator.<Point>comparingLong(
                    point -> requireNonNullElse(point.delayMicros, 0L))
            .thenComparingInt(point -> requireNonNullElse(point.pool, 0))
            .thenComparingInt(point -> requireNonNullElse(point.rate, 0))
            .thenComparing(point -> requireNonNullElse(point.variant, ""))
            .thenComparing(Point::cores, Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparingInt(point -> requireNonNullElse(point.threads, 0));

    public Point(
            @Nullable Integer threads, @Nullable Integer pool, @Nullable Long delayMicros, @Nullable Integer rate) {
        this(threads, pool, delayMicros, rate, null, null);
    }

    public Point withVariant(String name) {
        return new Point(threads, pool, delayMicros, rate, name, cores);
    }

    public static Point ofThreads(int threads) {
        return new Point(threads, null, null, null);
    }

    /** Returns these conditions without a thread count. */
    public Point overall() {
        return new Point(null, pool, delayMicros, rate, variant, cores);
    }

    public Point withThreads(@Nullable Integer count) {
        return new Point(count, pool, delayMicros, rate, variant, cores);
    }

    public Point withRate(@Nullable Integer perSecond) {
        return new Point(threads, pool, delayMicros, perSecond, variant, cores);
    }

    public Point withPool(@Nullable Integer connections) {
        return new Point(threads, connections, delayMicros, rate, variant, cores);
    }

    public Point withDelay(@Nullable Long micros) {
        return new Point(threads, pool, micros, rate, variant, cores);
    }

    public Point withCores(@Nullable Cores placement) {
        return new Point(threads, pool, delayMicros, rate, variant, placement);
    }

    public boolean hasDelay() {
        return delayMicros != null && delayMicros > 0;
    }

    /** Everything but the threads, in words. */
    public String conditions() {
        return Numbers.list(eachCondition());
    }

    /** The parts of {@link #conditions()}. */
    public List<String> eachCondition() {
        List<String> parts = new ArrayList<>();
        if (pool != null) {
            parts.add("a pool of " + pool);
        }
        if (hasDelay()) {
            parts.add(Numbers.micros(requireNonNull(delayMicros)) + " of delay");
        }
        if (rate != null) {
            parts.add(Numbers.plain(rate) + " calls a second offered");
        }
        if (variant != null) {
            parts.add(variant);
        }
        if (cores != null) {
            parts.add(cores + " cores");
        }
        return parts;
    }
}
