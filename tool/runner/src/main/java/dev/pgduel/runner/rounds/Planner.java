package dev.pgduel.runner.rounds;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.scenario.Scenario;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sizes the turns of a point from what the warm-up saw there. All contenders get the same turns.
 *
 * @param longTurn the least length of a turn that gives the latency of a closed loop
 */
record Planner(Scenario.Pace pace, Duration longTurn, boolean quick) {

    /**
     * A turn that gives the latency is as long as this many of the slowest calls in a row. A short turn needs half as
     * many.
     */
    private static final int CALLS_PER_TURN = 20;

    private static final int CALLS_PER_QUICK_TURN = 4;

    /** The time that a pool needs to wake from its rest. */
    static final Duration LEAST_RAMP = Duration.ofMillis(4);

    /** No turn waits longer than this for a queue that never settles. */
    private static final double LONGEST_QUEUE_SECONDS = 5;

    private static final int FEWEST_TURNS = 2;

    /**
     * The turns that each cell at one point gets.
     *
     * @param latencyTurn one more turn, where the others are too short to give the latency
     */
    record Turns(TurnPlan each, int count, @Nullable TurnPlan latencyTurn) {}

    /**
     * Takes the slowest call that matters, and the lowest full speed of any contender in calls a second, which is 0 if it is not
     * known.
     */
    Turns at(Point point, Duration slowestCall, double capacity) {
        if (quick) {
            Duration length = longest(pace.turn(), slowestCall.multipliedBy(CALLS_PER_QUICK_TURN));
            return new Turns(TurnPlan.whole(point, length), pace.turns(), null);
        }
        Duration timed = longest(pace.turn(), slowestCall.multipliedBy(CALLS_PER_TURN));
        Integer rate = point.rate();
        if (rate != null) {
            Duration arrivals = Duration.ofSeconds(CALLS_PER_TURN / 2).dividedBy(rate);
            return filling(TurnPlan.whole(point, longest(timed, arrivals, queueTime(rate, capacity))), null);
        }
        TurnPlan whole = TurnPlan.whole(point, longest(timed, longTurn));
        Duration brief = longest(pace.turn(), slowestCall.multipliedBy(CALLS_PER_TURN / 2));
        return brief.compareTo(longTurn) >= 0
                ? filling(whole, null)
                : filling(
                        new TurnPlan(
                                point, longest(LEAST_RAMP, slowestCall.multipliedBy(2)), brief, Turn.Kind.SHORT, 0),
                        whole.as(Turn.Kind.LONG));
    }

    /**
     * Every turn starts with an empty queue. One that is served at C calls a second, and is busy for a share u of the time,
     * forgets its start in 1 / (C (1 - sqrt u)^2) seconds. That counts like a slow call.
     */
    private static Duration queueTime(int rate, double capacity) {
        double slack = Math.max(0, 1 - Math.sqrt(rate / capacity));
        double seconds =
                capacity == 0 ? 0 : Math.min(LONGEST_QUEUE_SECONDS, CALLS_PER_TURN / (capacity * slack * slack));
        return Duration.ofMillis((long) (1_000 * seconds));
    }

    /** Turns that had to be longer are also fewer. */
    private Turns filling(TurnPlan each, @Nullable TurnPlan latencyTurn) {
        long fitting = pace.turn().multipliedBy(pace.turns()).dividedBy(each.length());
        return new Turns(each, (int) Math.max(Math.min(FEWEST_TURNS, pace.turns()), fitting), latencyTurn);
    }

    private static Duration longest(Duration... times) {
        return Collections.max(List.of(times)).truncatedTo(ChronoUnit.MILLIS);
    }
}
