package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.summary.PoolVerdict;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.RunServer;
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

/**
 * Measures a fixed rate with one size of pool after another, to find the smallest that meets a latency target.
 *
 * <p>Only one pool is open at a time, so that the server need not hold them all. The sizes come in a random order in each
 * round, so that drift favours none. A pool that has clearly missed the target gets no more rounds.
 */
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
    public void warm(WarmJvms warmJvms) throws IOException {

        if (points.isEmpty()) {
            choosePools(warmJvms);
        }
    }

    /** By Little's law, the connections that are busy are the rate times the time for which a call holds one. */
    private void choosePools(WarmJvms warmJvms) throws IOException {
        double holdSeconds = 0;
        for (String label : warmJvms.contenders()) {
            holdSeconds = Math.max(holdSeconds, 1 / fullSpeed(warmJvms, label, warmJvms.points.get(0), 1));
        }
        int largest =
                warmJvms.loadGenerator.server().map(RunServer::largestPool).orElse(Integer.MAX_VALUE);
        for (Point point : warmJvms.points) {
            double busy = requireNonNull(point.rate()) * holdSeconds;
            int pool = 0;
            for (double margin : busy < 2 ? MARGINS_OF_FEW : MARGINS) {
                pool = Math.max(busy < 2 ? 2 * pool : pool + 1, (int) (busy + margin * Math.sqrt(busy)) + 1);
                points.add(point.withPool(Math.min(pool, Math.min(largest, requireNonNull(point.threads())))));
            }
        }
        warmJvms.run.say("A call takes about " + Numbers.time(1e6 * holdSeconds)
                + ", so the pools to try are "
                + Numbers.list(points.stream().map(Point::pool).distinct().toList()) + ".");
    }

    @Override
    public void measure(WarmJvms warmJvms) throws IOException {
        Map<Point, List<String>> left = new LinkedHashMap<>();
        Schedule.shuffled(List.copyOf(points), warmJvms.random)
                .forEach(point -> left.put(point, open(warmJvms, point)));
        left.values().removeIf(List::isEmpty);
        // A pool's turns are planned only once it is open. With their ramp-ups they take about this long.
        Duration each = scenario.timing()
                .turn()
                .multipliedBy(scenario.timing().turns())
                .multipliedBy(5)
                .dividedBy(4);
        Duration total =
                each.multipliedBy(left.values().stream().mapToInt(List::size).sum());
        Duration done = Duration.ZERO;
        for (Map.Entry<Point, List<String>> pool : left.entrySet()) {
            Duration before = done;
            Duration own = each.multipliedBy(pool.getValue().size());
            measure(
                    warmJvms,
                    pool.getKey(),
                    pool.getValue(),
                    (played, planned) -> warmJvms.listener.measuring(
                            before.plus(own.multipliedBy(played.toMillis()).dividedBy(planned.toMillis())), total));
            done = done.plus(own);
        }
    }

    private void measure(
            WarmJvms warmJvms, Point point, List<String> contenders, BiConsumer<Duration, Duration> progress)
            throws IOException {
        double capacity = Double.POSITIVE_INFINITY;
        for (String label : contenders) {
            warmJvms.reopen(label, point);
            capacity = Math.min(
                    capacity,
                    fullSpeed(
                            warmJvms,
                            label,
                            point,
                            Math.min(requireNonNull(point.threads()), 2 * requireNonNull(point.pool()))));
        }
        all.addAll(warmJvms.play(contenders, List.of(warmJvms.plan(point, capacity)), progress));
    }

    /** The calls that end in a second of a closed loop. */
    private static double fullSpeed(WarmJvms warmJvms, String label, Point point, int threads) throws IOException {
        Duration length =
                Collections.max(List.of(FULL_SPEED, warmJvms.slowestCall(point).multipliedBy(20)));
        Turn turn = warmJvms.unmeasured(label)
                .take(TurnPlan.whole(point.withRate(null).withThreads(threads), length));
        return Math.max(1, turn.calls() + turn.errorCount()) * 1e9 / turn.nanos();
    }

    /** The contenders whose pool of this size may still meet the target. */
    private List<String> open(WarmJvms warmJvms, Point point) {
        return warmJvms.contenders().stream()
                .filter(label -> warmJvms.jvm(label).worksWith(requireNonNull(point.pool())))
                .filter(label -> !PoolVerdict.clearlyMisses(
                        all.stream()
                                .filter(turn -> WarmJvms.Cell.of(turn).equals(new WarmJvms.Cell(label, point)))
                                .toList(),
                        target))
                .toList();
    }
}
