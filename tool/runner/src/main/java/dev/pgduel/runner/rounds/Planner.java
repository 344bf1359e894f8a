package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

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
 * <p>Short turns let the contenders share the machine's drift, so they give the sharpest ratios. But every turn starts
 * from rest, and only a steady state says how a driver serves a lasting load. So a turn is as short as it can be while
 * it still gives the steady rate. Three things make it longer: slow calls, a queue that builds up slowly, and a JVM with
 * several cores.
 *
 * @param longTurn the length of a turn that gives the latency of a closed loop
 * @param severalCores whether the measured JVMs run on more than one core
 */
record Planner(Scenario.RoundTiming timing, Duration longTurn, boolean quick, boolean severalCores) {
    /**
     * A turn that gives the latency is as long as this many of the slowest calls in a row. A short turn needs half as
     * many.
     */
    private static final int CALLS_PER_TURN = 20;

    private static final int CALLS_PER_QUICK_TURN = 4;

    /** Twice the calls that a round needs for its p99. */
    private static final int CALLS_FOR_LATENCY = 2_000;

    /** The time that a pool needs to wake from its rest. */
    static final Duration LEAST_RAMP = Duration.ofMillis(4);

    /**
     * The time that a closed loop needs to settle on several cores. HikariCP is the slowest, since its callers only
     * gradually fall into handing their connections to one another. That change is too slow to tell from the machine's
     * noise while it happens, so this is a fixed time and not a test.
     */
    static final Duration SETTLING = Duration.ofSeconds(1);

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
            Duration length = longest(timing.turn(), slowestCall.multipliedBy(CALLS_PER_QUICK_TURN));
            return new Turns(TurnPlan.whole(point, length), timing.turns(), null);
        }
        Duration timed = longest(timing.turn(), slowestCall.multipliedBy(CALLS_PER_TURN));
        Integer rate = point.rate();
        if (rate != null) {
            Duration arrivals = Duration.ofSeconds(CALLS_PER_TURN / 2).dividedBy(rate);
            return filling(TurnPlan.whole(point, longest(timed, arrivals, queueTime(rate, capacity))), null);
        }
        // Cold JVMs get no verdict, so nothing is gained by waiting for them to settle.
        if (severalCores && !timing.maxWarmup().isZero()) {
            return settled(point, longest(timed, longTurn));
        }
        Duration brief = longest(timing.turn(), slowestCall.multipliedBy(CALLS_PER_TURN / 2));
        if (brief.compareTo(longTurn) >= 0) {
            return filling(TurnPlan.whole(point, longest(timed, longTurn)), null);
        }
        Duration enoughCalls = slowestCall.multipliedBy(CALLS_FOR_LATENCY).dividedBy(requireNonNull(point.threads()));
        Duration forLatency = longest(timed, longTurn.dividedBy(2), Collections.min(List.of(longTurn, enoughCalls)));
        return filling(
                new TurnPlan(point, longest(LEAST_RAMP, slowestCall.multipliedBy(2)), brief, Turn.Kind.SHORT, 0),
                TurnPlan.whole(point, forLatency).as(Turn.Kind.LONG));
    }

    /** Each turn pays for settling, so a cell's time is shared out in windows that are about as long as that. */
    private Turns settled(Point point, Duration leastLength) {
        long count = Math.max(1, measuredTime().dividedBy(longest(leastLength, SETTLING)));
        Duration length = longest(leastLength, measuredTime().dividedBy(count));
        return new Turns(
                new TurnPlan(point, longest(SETTLING, length.dividedBy(10)), length, Turn.Kind.WHOLE, 0),
                (int) count,
                null);
    }

    private Duration measuredTime() {
        return timing.turn().multipliedBy(timing.turns());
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
        long fitting = measuredTime().dividedBy(each.length());
        return new Turns(each, (int) Math.max(Math.min(FEWEST_TURNS, timing.turns()), fitting), latencyTurn);
    }

    private static Duration longest(Duration... times) {
        return Collections.max(List.of(times)).truncatedTo(ChronoUnit.MILLIS);
    }
}
