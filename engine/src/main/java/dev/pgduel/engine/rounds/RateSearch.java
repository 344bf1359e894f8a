package dev.pgduel.engine.rounds;

import dev.pgduel.format.Turn;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Halves its way to the highest rate at which one cell holds a latency target. */
final class RateSearch {
    /** A fixed rate can go a little past what a closed loop reached in one short turn. */
    private static final double HEADROOM = 1.1;

    private final long targetMicros;
    private double held;
    private double missed;

    RateSearch(Duration target, double closedLoopPerSecond) {
        targetMicros = TimeUnit.MICROSECONDS.convert(target);
        missed = HEADROOM * closedLoopPerSecond;
    }

    /** The rate to try next. */
    int rate() {
        return (int) Math.max(1, Math.round((held + missed) / 2));
    }

    void learn(Turn turn) {
        if (turn.holds(targetMicros)) {
            held = rate();
        } else {
            missed = rate();
        }
    }
}
