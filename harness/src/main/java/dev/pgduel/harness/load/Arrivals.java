package dev.pgduel.harness.load;

import java.time.Duration;
import java.util.SplittableRandom;

/**
 * A Poisson schedule that does not wait for replies. A free lane takes the next intended start, which may lie ahead
 * or, when all lanes were busy, behind: those that are overdue and not yet taken are the backlog.
 */
final class Arrivals {
    /** What {@link #next} gives when the schedule is over. */
    static final long NONE = Long.MIN_VALUE;
    /** A call that has waited this long for a lane is dropped, and counted as an error. */
    static final Duration LONGEST_BACKLOG = Duration.ofSeconds(2);

    private final SplittableRandom random;
    private final double meanGapNanos;
    private final long startNanos;
    private final long lengthNanos;
    private double elapsedNanos;
    private long dropped;

    Arrivals(int perSecond, long startNanos, Duration length, long seed) {
        this.random = new SplittableRandom(seed);
        this.meanGapNanos = 1e9 / perSecond;
        this.startNanos = startNanos;
        this.lengthNanos = length.toNanos();
    }

    synchronized long next(long nowNanos) {
        for (; ; dropped++) {
            elapsedNanos += random.nextExponential() * meanGapNanos;
            long intended = startNanos + (long) elapsedNanos;
            if (elapsedNanos >= lengthNanos) {
                return NONE;
            }
            if (nowNanos - intended <= LONGEST_BACKLOG.toNanos()) {
                return intended;
            }
        }
    }

    synchronized long dropped() {
        return dropped;
    }
}
