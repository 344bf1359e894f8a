package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.summary.PoolVerdict;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.RunServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Measures a fixed rate with one size of pool after another, to find the smallest that meets a latency target.
 *
 * <p>Only one pool is open at a time, so that the server need not hold them all. A round first plays the sizes that are
 * known and still matter, in a random order so that drift favours none, and then those that the {@link PoolSearch} adds. A pool that
 * has clearly missed the target gets no more rounds.
 */
final class PoolSweep implements Measurement {
    /** A closed loop of this length fills a new pool, prepares its statements, and shows how many calls it can serve. */
    private static final Duration FULL_SPEED = Duration.ofMillis(300);

    private static final Duration WATCHED = Duration.ofSeconds(2);

    /** The pool is watched below its full speed, since a backlog would take long to drain. */
    private static final double MOST_WATCHED_LOAD = 0.7;

    private final Scenario scenario;
    private final Duration target;
    private final List<Turn> all;
    private final NavigableSet<Point> points = new TreeSet<>(Point.ORDER);

    PoolSweep(Scenario scenario, Duration target, List<Turn> earlier) {
        this.scenario = scenario;
        this.target = target;
        this.all = new ArrayList<>(earlier);
        earlier.forEach(turn -> points.add(turn.point()));
        points.addAll(scenario.choosesPools() ? List.of() : scenario.points());
    }

    /** By Little's law, the connections that are busy are the rate times the time for which a call holds one. */
    @Override
    public void warm(WarmJvms warmJvms) throws IOException {
        double holdSeconds = 0;
        int least = 1;
        for (String label : warmJvms.contenders()) {
            holdSeconds = Math.max(holdSeconds, holdSeconds(warmJvms, label));
            while (!warmJvms.jvm(label).worksWith(least)) {
                least++;
            }
        }
        if (points.isEmpty()) {
            for (Point point : warmJvms.points) {
                int first = Math.max(least, (int) (requireNonNull(point.rate()) * holdSeconds) + 1);
                points.add(point.withPool(Math.min(first, largest(warmJvms, point))));
            }
            warmJvms.run.say("A call holds a connection for about " + Numbers.time(1e6 * holdSeconds)
                    + ", so the first pool to try is "
                    + Numbers.list(points.stream().map(Point::pool).distinct().toList()) + ".");
        }
    }

    /** Where the pool does not say, a call is taken to hold its connection from its start to its end. */
    private static double holdSeconds(WarmJvms warmJvms, String label) throws IOException {
        Point busiest = warmJvms.points.get(warmJvms.points.size() - 1);
        int rate = (int) Math.min(requireNonNull(busiest.rate()), 1 + MOST_WATCHED_LOAD * warmJvms.capacity(busiest));
        Optional<Duration> held = warmJvms.jvm(label).timeHeld(TurnPlan.whole(busiest.withRate(rate), WATCHED));
        return held.isPresent() ? held.get().toNanos() / 1e9 : 1 / fullSpeed(warmJvms, label, busiest, 1);
    }

    private static int largest(WarmJvms warmJvms, Point point) {
        return Math.min(
                warmJvms.loadGenerator.server().map(RunServer::largestPool).orElse(Integer.MAX_VALUE),
                requireNonNull(point.threads()));
    }

    @Override
    public void measure(WarmJvms warmJvms) throws IOException {
        // A pool's turns are planned only once it is open. With their ramp-ups they take about this long.
        Duration each = scenario.timing()
                .turn()
                .multipliedBy(scenario.timing().turns())
                .multipliedBy(5)
                .dividedBy(4);
        Deque<Point> left = new ArrayDeque<>(Schedule.shuffled(List.copyOf(points), warmJvms.random));
        left.removeIf(point -> open(warmJvms, point).isEmpty());
        Set<Point> played = new HashSet<>();
        Duration done = Duration.ZERO;
        while (!left.isEmpty() || next(warmJvms, played).map(left::add).isPresent()) {
            Duration total = done.plus(each.multipliedBy(left.stream()
                    .mapToInt(point -> open(warmJvms, point).size())
                    .sum()));
            Point point = left.remove();
            List<String> contenders = open(warmJvms, point);
            Duration before = done;
            Duration own = each.multipliedBy(contenders.size());
            if (!contenders.isEmpty()) {
                measure(
                        warmJvms,
                        point,
                        contenders,
                        (spent, planned) -> warmJvms.listener.measuring(
                                before.plus(own.multipliedBy(spent.toMillis()).dividedBy(planned.toMillis())), total));
            }
            done = done.plus(own);
            played.add(point);
        }
    }

    /** Returns a pool that the latest turns have made worth playing in this round, and adds it to the known ones. */
    private Optional<Point> next(WarmJvms warmJvms, Set<Point> played) {
        Stream<Point> known = points.stream()
                .filter(point ->
                        !played.contains(point) && !open(warmJvms, point).isEmpty());
        Stream<Point> found = points.stream()
                .map(point -> point.withPool(null))
                .distinct()
                .flatMap(rate -> warmJvms.contenders().stream()
                        .filter(label -> !label.equals(Manifest.CONTROL))
                        .map(label -> search(warmJvms, label, rate))
                        .flatMap(search -> search
                                .between()
                                .or(() -> scenario.choosesPools()
                                        ? search.beyond(largest(warmJvms, rate))
                                        : Optional.empty())
                                .stream())
                        .map(rate::withPool));
        Optional<Point> next = Stream.concat(known, scenario.quick() ? Stream.empty() : found)
                .filter(point -> !played.contains(point))
                .findFirst();
        next.ifPresent(points::add);
        return next;
    }

    private PoolSearch search(WarmJvms warmJvms, String label, Point rate) {
        NavigableSet<Integer> tried = new TreeSet<>();
        NavigableSet<Integer> holding = new TreeSet<>();
        Manifest.Service service = warmJvms.jvm(label).service();
        for (Point point : points) {
            if (point.withPool(null).equals(rate)) {
                int pool = requireNonNull(point.pool());
                tried.add(pool);
                if (PoolVerdict.holdsSoFar(turns(label, point), target)
                        && (service == null || service.safeRequests(pool) >= requireNonNull(point.threads()))) {
                    holding.add(pool);
                }
            }
        }
        return new PoolSearch(tried, holding);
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

    /** The contenders whose pool of this size may still meet the target, unless none of them needs it and the user did not name it. */
    private List<String> open(WarmJvms warmJvms, Point point) {
        int pool = requireNonNull(point.pool());
        boolean needed = scenario.points().contains(point)
                || warmJvms.contenders().stream()
                        .anyMatch(label ->
                                search(warmJvms, label, point.withPool(null)).needs(pool));
        return warmJvms.contenders().stream()
                .filter(label -> needed && warmJvms.jvm(label).worksWith(pool))
                .filter(label -> !PoolVerdict.clearlyMisses(turns(label, point), target))
                .toList();
    }

    private List<Turn> turns(String label, Point point) {
        return all.stream()
                .filter(turn -> WarmJvms.Cell.of(turn).equals(new WarmJvms.Cell(label, point)))
                .toList();
    }
}
