package dev.pgduel.harness.load;

import java.util.SplittableRandom;

/** A Poisson schedule of calls, which the seed alone decides. */
final class Arrivals {
    private final SplittableRandom random;
    private final double meanGapNanos;
    private double elapsedNanos;
    private long place = -1;

    Arrivals(int perSecond, long seed) {
        this.random = new SplittableRandom(seed);
        this.meanGapNanos = 1e9 / perSecond;
    }

    /** Moves on to the next call, and returns the nanoseconds from the start until it is due. */
    long next() {
        place++;
        elapsedNanos += random.nextExponential() * meanGapNanos;
        return (long) elapsedNanos;
    }

    /** The place of that call in the schedule, counted from 0. */
    long place() {
        return place;
    }
}
