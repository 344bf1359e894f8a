package dev.pgduel.runner.rounds;

import dev.pgduel.results.store.Turn;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Finds the highest rate at which one cell holds a latency target: by doubling until a trial fails, and then by binary search. */
final class RateSearch {
    private static final int HIGHEST_RATE = 9_999_999;

    private final long targetMicros;
    private final double first;
    private double held;
    private double missed = Double.POSITIVE_INFINITY;
    private int stepsLeft;

    /** The closed-loop rate is only a first guess, since a pool may do far better with fewer calls in flight. */
    RateSearch(Duration target, double closedLoopPerSecond, int steps) {
        targetMicros = TimeUnit.MICROSECONDS.convert(target);
        first = closedLoopPerSecond / 2;
        stepsLeft = steps;
    }

    /** The rate to try next. */
    int rate() {
        double next = Double.isFinite(missed) ? (held + missed) / 2 : Math.max(first, 2 * held);
        return (int) Math.max(1, Math.min(HIGHEST_RATE, Math.round(next)));
    }

    /** Takes the outcome of a trial. One that raises the ceiling is no step of the binary search. */
    void learn(Turn turn) {
        boolean raises = turn.holds(targetMicros) && !Double.isFinite(missed) && rate() < HIGHEST_RATE;
        stepsLeft -= raises ? 0 : 1;
        if (turn.holds(targetMicros)) {
            held = rate();
        } else {
            missed = rate();
        }
    }

    boolean isDone() {
        return stepsLeft <= 0;
    }
}
