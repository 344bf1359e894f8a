package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.harness.load.TurnLoad;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import java.time.Duration;

/**
 * One turn, as it is asked of a JVM.
 *
 * @param ramp the least time for which calls are sent before they count
 * @param seed decides the calls at a rate, so that contenders with the same seed get the same ones
 */
public record TurnPlan(Point point, Duration ramp, Duration length, Turn.Kind kind, long seed) {

    /** Plans a turn that gives every figure. Its ramp-up is a tenth of its length, which is two of the slowest calls. */
    public static TurnPlan whole(Point point, Duration length) {
        return new TurnPlan(point, length.dividedBy(10), length, Turn.Kind.WHOLE, 0);
    }

    TurnPlan withSeed(long other) {
        return new TurnPlan(point, ramp, length, kind, other);
    }

    TurnPlan as(Turn.Kind other) {
        return new TurnPlan(point, ramp, length, other, seed);
    }

    public boolean isShort() {
        return kind == Turn.Kind.SHORT;
    }

    public TurnLoad load() {
        return new TurnLoad(
                requireNonNull(point.threads()), requireNonNullElse(point.rate(), 0), ramp, length, !isShort(), seed);
    }
}
