package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Measures a fixed rate with one size of pool after another. A pool that has clearly missed the target gets no more rounds. */
final class PoolSweep implements Measurement {
    /** A closed loop of this length fills a new pool, prepares its statements, and shows how many calls it can serve. */
    private static final Duration FULL_SPEED = Duration.ofMillis(300);

    /** A pool for a mean of n busy connections needs n plus some multiple of its square root (Erlang's rule). */
    private static final double[] MARGINS = {0, 0.5, 1, 2, 4};

    /** Below two busy connections the pools double, since a burst of calls matters more to them than the mean does. */
    private static final double[] MARGINS_OF_FEW = {0, 1, 2, 4};

    private final Scenario scenario;
    private final Duration target;

    private final List<Turn> all;
    private final NavigableSet<Point> points = new TreeSet<>(Point.ORDER);

    PoolSweep(Scenario scenario, Duration target, List<Turn> earlier) {
        this.scenario = scenario;
        this.target = target;

        this.all = new ArrayList<>(earlier);
        points.addAll(
                scenario.choosesPools() ? earlier.stream().map(Turn::point).toList() : scenario.points());
    }

    @Override
    public void warm(Stage stage) throws IOException {

        if (points.isEmpty()) {
            choosePools(stage);
        }
    }

    /** By Little's law, the connections that are busy are the rate times the time for which a call holds one. */
    private void choosePools(Stage stage) throws IOException {
        double holdSeconds = 0;
        for (String label : stage.contenders()) {
            holdSeconds = Math.max(holdSeconds, 1 / fullSpeed(stage, label, stage.points.get(0), 1));
        }
        int largest =
                stage.loadGenerator.server().map(WorkloadServer::largestPool).orElse(Integer.MAX_VALUE);
        for (Point point : stage.points) {
            double busy = requireNonNull(point.rate()) * holdSeconds;
            int pool = 0;
            for (double margin : busy < 2 ? MARGINS_OF_FEW : MARGINS) {
                pool = Math.max(busy < 2 ? 2 * pool : pool + 1, (int) (busy + margin * Math.sqrt(busy)) + 1);
                points.add(point.withPool(Math.min(pool, Math.min(largest, requireNonNull(point.threads())))));
            }
        }
        stage.run.say("A call takes about " + Numbers.time(1e6 * holdSeconds)
                + ", so the pools to try are "
                + Numbers.list(points.stream().map(Point::pool).distinct().toList()) + ".");
    }

    @Override
    public void measure(Stage stage) throws IOException {
        Map<Point, List<String>> left = new LinkedHashMap<>();
        Schedule.shuffled(List.copyOf(points), stage.random).forEach(point -> left.put(point, open(stage, point)));
        left.values().removeIf(List::isEmpty);
        // A pool's turns are planned only once it is open. With their ramp-ups they take about this long.
        Duration each = scenario.pace()
                .turn()
                .multipliedBy(scenario.pace().turns())
                .multipliedBy(5)
                .dividedBy(4);
        Duration total =
                each.multipliedBy(left.values().stream().mapToInt(List::size).sum());
        Duration done = Duration.ZERO;
        for (Map.Entry<Point, List<String>> pool : left.entrySet()) {
            Duration before = done;
            Duration own = each.multipliedBy(pool.getValue().size());
            measure(
                    stage,
                    pool.getKey(),
                    pool.getValue(),
                    (played, planned) -> stage.listener.measuring(
                            before.plus(own.multipliedBy(played.toMillis()).dividedBy(planned.toMillis())), total));
            done = done.plus(own);
        }
    }

    private void measure(Stage stage, Point point, List<String> contenders, BiConsumer<Duration, Duration> progress)
            throws IOException {
        double capacity = Double.POSITIVE_INFINITY;
        for (String label : contenders) {
            stage.reopen(label, point);
            capacity = Math.min(
                    capacity,
                    fullSpeed(
                            stage,
                            label,
                            point,
                            Math.min(requireNonNull(point.threads()), 2 * requireNonNull(point.pool()))));
        }
        all.addAll(stage.play(contenders, List.of(stage.plan(point, capacity)), progress));
    }

    /** The calls that end in a second of a closed loop. */
    private static double fullSpeed(Stage stage, String label, Point point, int threads) throws IOException {
        Duration length =
                Collections.max(List.of(FULL_SPEED, stage.slowestCall(point).multipliedBy(20)));
        Turn turn =
                stage.unmeasured(label).take(TurnPlan.whole(point.withRate(null).withThreads(threads), length));
        return Math.max(1, turn.calls() + turn.errorCount()) * 1e9 / turn.nanos();
    }

    /** The contenders whose pool of this size may still meet the target. */
    private List<String> open(Stage stage, Point point) {
        return stage.contenders().stream()
                .filter(label -> Stream.ofNullable(stage.jvm(label).service())
                        .allMatch(service -> service.safeRequests(requireNonNull(point.pool())) > 0))
                .filter(label -> !PoolVerdict.clearlyMisses(
                        all.stream()
                                .filter(turn -> Stage.Cell.of(turn).equals(new Stage.Cell(label, point)))
                                .toList(),
                        target))
                .toList();
    }
}
