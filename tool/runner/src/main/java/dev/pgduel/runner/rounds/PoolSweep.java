package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.summary.PoolVerdict;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.WorkloadServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Measures a fixed rate with one size of pool after another. A pool that has clearly missed the target gets no more turns. */
final class PoolSweep implements Measurement {
    /** Fills a new pool and prepares its statements, before any turn counts. */
    private static final Duration FILLING = Duration.ofMillis(300);

    private static final Duration HOLD_TURN = Duration.ofMillis(300);

    /** A pool for a mean of n busy connections needs n plus some multiple of its square root (Erlang's rule). */
    private static final double[] MARGINS = {0, 0.5, 1, 2, 4};

    /** Below two busy connections the pools double, since a burst of calls matters more to them than the mean does. */
    private static final double[] MARGINS_OF_FEW = {0, 1, 2, 4};

    private final Scenario scenario;
    private final Duration target;
    private final FixedRateTurns turns;
    private final List<Turn> all;
    private final NavigableSet<Point> points = new TreeSet<>(Point.ORDER);

    PoolSweep(Scenario scenario, Duration target, List<Turn> earlier) {
        this.scenario = scenario;
        this.target = target;
        this.turns = new FixedRateTurns(scenario);
        this.all = new ArrayList<>(earlier);
        points.addAll(
                scenario.choosesPools() ? earlier.stream().map(Turn::point).toList() : scenario.points());
    }

    @Override
    public void warm(Stage stage) throws IOException {
        turns.warm(stage);
        if (points.isEmpty()) {
            choosePools(stage);
        }
    }

    /** By Little's law, the connections that are busy are the rate times the time for which a call holds one. */
    private void choosePools(Stage stage) throws IOException {
        double holdSeconds = 0;
        for (String label : stage.contenders()) {
            Turn alone = stage.warmup(label)
                    .take(
                            stage.points.get(0).withRate(null).withThreads(1),
                            Collections.max(List.of(
                                    HOLD_TURN,
                                    stage.slowestCall(stage.points.get(0)).multipliedBy(20))));
            holdSeconds = Math.max(holdSeconds, alone.nanos() / 1e9 / Math.max(1, alone.calls() + alone.errorCount()));
        }
        int largest = stage.rig.server().map(WorkloadServer::largestPool).orElse(Integer.MAX_VALUE);
        for (Point point : stage.points) {
            double busy = requireNonNull(point.rate()) * holdSeconds;
            int pool = 0;
            for (double margin : busy < 2 ? MARGINS_OF_FEW : MARGINS) {
                pool = Math.max(busy < 2 ? 2 * pool : pool + 1, (int) (busy + margin * Math.sqrt(busy)) + 1);
                points.add(point.withPool(Math.min(pool, Math.min(largest, requireNonNull(point.threads())))));
            }
        }
        stage.run.say("A call holds its connection for about " + Numbers.time(1e6 * holdSeconds)
                + ", so the pools to try are "
                + Numbers.list(points.stream().map(Point::pool).distinct().toList()) + ".");
    }

    @Override
    public void measure(Stage stage) throws IOException {
        List<Point> left = Schedule.shuffled(
                points.stream().filter(point -> !open(stage, point).isEmpty()).toList(), stage.random);
        Duration each = scenario.pace()
                .turn()
                .multipliedBy(scenario.pace().turns() * 4L * stage.contenders().size());
        for (Point point : left) {
            stage.listener.measuring(each.multipliedBy(left.indexOf(point)), each.multipliedBy(left.size()));
            measure(stage, point);
        }
    }

    private void measure(Stage stage, Point point) throws IOException {
        for (String label : open(stage, point)) {
            stage.jvm(label).reopen(point);
            stage.warmup(label).take(point.withRate(null).withThreads(2 * requireNonNull(point.pool())), FILLING);
        }
        // The warm-up had the largest pool, or the usual one.
        Schedule.Turns plan =
                turns.turnsAt(stage, stage.points.get(stage.points.size() - 1).withRate(point.rate()));
        Duration longTurn = plan.latencyTurn();
        // The long turns come first, since they may rule a pool out.
        for (int i = 0; i < (longTurn == null ? plan.count() : plan.longTurns()); i++) {
            play(
                    stage,
                    new Schedule.Series(
                            point,
                            requireNonNullElse(longTurn, plan.length()),
                            longTurn == null ? Turn.Kind.WHOLE : Turn.Kind.LONG,
                            Schedule.shuffled(open(stage, point), stage.random)));
        }
        if (longTurn != null) {
            Schedule.Turns brief = new Schedule.Turns(plan.length(), plan.count(), longTurn, 0);
            for (Schedule.Series series :
                    Schedule.of(open(stage, point), Map.of(point, brief), stage.rig.summedTurns(), stage.random)) {
                play(stage, series);
            }
        }
    }

    private void play(Stage stage, Schedule.Series series) throws IOException {
        all.addAll(stage.play(series));
    }

    /** The contenders whose pool of this size may still meet the target. */
    private List<String> open(Stage stage, Point point) {
        return stage.contenders().stream()
                .filter(label -> !PoolVerdict.clearlyMisses(
                        all.stream()
                                .filter(turn -> Stage.Cell.of(turn).equals(new Stage.Cell(label, point)))
                                .toList(),
                        target))
                .toList();
    }
}
