package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.runner.scenario.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Measures a fixed rate. Short turns lie close together, and give the ratios. Queues need time to build, so long turns give the latency itself. */
record FixedRateTurns(Scenario scenario) implements Measurement {
    private static final int LONG_TURNS = 2;

    private static final Duration LONG_TURN = Duration.ofMillis(2_500);
    private static final Duration LONGEST_FOR_CALLS = Duration.ofSeconds(15);

    /** Enough calls for a p99 in a long turn, and for a short one to have a few. */
    private static final int CALLS_PER_LONG_TURN = 1_500;

    private static final int CALLS_PER_SHORT_TURN = 10;

    /** Above this share of a contender's full speed, a queue takes longer to build than a short turn lasts. */
    private static final double NEAR_SATURATION = 0.7;

    @Override
    public void warm(Stage stage) throws IOException {
        // The highest rate of each pool that is open.
        Map<Point, Point> busiest = new LinkedHashMap<>();
        stage.points.forEach(point -> busiest.put(Scenario.route(point), point));
        busiest.keySet().retainAll(scenario.routes());
        for (String label : Schedule.shuffled(stage.contenders(), stage.random)) {
            for (Point point : busiest.values()) {
                stage.warmup(label)
                        .settleAt(point, () -> stage.listener.preparing("warming " + label + " at the rate"));
            }
        }
    }

    @Override
    public void measure(Stage stage) throws IOException {
        stage.play(point -> turnsAt(stage, point));
    }

    Schedule.Turns turnsAt(Stage stage, Point point) {
        Scenario.Pace pace = scenario.pace();
        // JMeter's clock is too coarse for short turns.
        if (scenario.quick() || scenario.kind() == RunKind.HTTP || pace.turn().compareTo(stage.rig.longTurn()) >= 0) {
            return Schedule.Turns.asAsked(pace);
        }
        int rate = requireNonNull(point.rate());
        Duration slowest = stage.slowestCall(point);
        Duration gap = Duration.ofSeconds(1).dividedBy(rate);
        Duration brief = Collections.max(
                        List.of(pace.turn(), slowest.multipliedBy(5), gap.multipliedBy(CALLS_PER_SHORT_TURN)))
                .truncatedTo(ChronoUnit.MILLIS);
        Duration lasting = Collections.max(List.of(
                        LONG_TURN,
                        slowest.multipliedBy(20),
                        Collections.min(List.of(LONGEST_FOR_CALLS, gap.multipliedBy(CALLS_PER_LONG_TURN)))))
                .truncatedTo(ChronoUnit.MILLIS);
        Duration budget = pace.turn().multipliedBy(pace.turns());
        boolean saturated = !scenario.load().sizesPools()
                && stage.contenders().stream()
                        .mapToDouble(label -> stage.warmup(label).capacity(point))
                        .anyMatch(most -> most > 0 && rate > NEAR_SATURATION * most);
        return saturated || brief.compareTo(stage.rig.longTurn()) >= 0
                ? new Schedule.Turns(lasting, LONG_TURNS + (int) budget.dividedBy(lasting), null)
                : new Schedule.Turns(brief, (int) Math.max(1, budget.dividedBy(brief)), lasting, LONG_TURNS);
    }
}
