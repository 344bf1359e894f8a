package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Options;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.summary.ErrorCause;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.testbed.probe.ProcessProbe;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Records one JVM's warm-up turns, and judges from them whether it is warm and how slow its calls are.
 *
 * <p>A JVM counts as warm when its JIT compiler has been nearly idle over a recent window of load. The rate would be a poor
 * test, because a noisy machine moves it more than late compilations do. It is used only for a remote server, whose compiler
 * cannot be seen. The window is measured in calls, since the JIT acts on counts of calls and not on time.
 */
final class WarmingJvm {

    /** The JIT optimises a method after this many calls at the latest, so a shorter quiet spell says little. */
    private static final int QUIET_CALLS = 15_000;

    /** Slow calls may never reach that number, so this much load stands in for it. */
    private static final Duration QUIET_TIME = Duration.ofSeconds(10);

    /** The share of the load's time for which a warm JVM may still compile. */
    private static final double QUIET_SHARE = 0.1;

    /** A remote JVM counts as warm once its rate rises by less than this factor, which allows for noise. */
    private static final double LEVEL = 1.06;

    /** If fewer calls than this finish in a closed loop, it is repeated with a longer duration. */
    private static final int FEWEST_CALLS = 8;

    /** A turn, and the time of its load with its ramp-up and its drain. */
    private record Load(Turn turn, double nanos) {}

    private final String label;
    private final ContenderJvm jvm;
    private final Clock clock;
    private final Duration quietTime;
    private final long startNanos;
    private final List<Load> turns = new ArrayList<>();
    private final List<Manifest.WarmupStep> steps = new ArrayList<>();
    private final Map<Point, Double> perSecond = new HashMap<>();
    private final SlowTail tail = new SlowTail();
    private int turnsInSteps;
    private boolean warm;

    WarmingJvm(String label, ContenderJvm jvm, Clock clock, boolean warmsSlowly) {
        this.quietTime = QUIET_TIME.multipliedBy(warmsSlowly ? 3 : 1);
        this.label = label;
        this.jvm = jvm;
        this.clock = clock;
        this.startNanos = clock.nanos();
    }

    ContenderJvm jvm() {
        return jvm;
    }

    /** The closed loop that stands for a point. At a rate, more threads than connections would only queue. */
    static Point atFullSpeed(Point point) {
        int pool = requireNonNullElse(point.pool(), Options.EQUAL_POOL);
        return point.rate() == null
                ? point
                : point.withRate(null).withThreads(Math.min(pool, requireNonNull(point.threads())));
    }

    Turn take(TurnPlan plan) throws IOException {
        long start = clock.nanos();
        Turn turn = jvm.take(plan);
        // The calls outside the window show how long the ramp-up and the drain took, unless the window was stalled.
        double byCalls = turn.nanos() * (1 + turn.discardedCalls() / Math.max(1.0, (double) ended(turn)));
        add(new Load(turn, Math.min(byCalls, (double) (clock.nanos() - start))));
        return plan.point().rate() == null
                        && ended(turn) < FEWEST_CALLS
                        && plan.length().compareTo(QUIET_TIME) < 0
                ? take(new TurnPlan(plan.point(), plan.ramp(), plan.length().multipliedBy(4), plan.kind(), plan.seed()))
                : turn;
    }

    /** Takes a closed loop while no other JVM works, and notes how fast its calls are. */
    void observe(TurnPlan plan) throws IOException {
        Turn turn = take(plan);
        // The best turn counts, for the others may have been cold or disturbed.
        perSecond.merge(plan.point(), Math.max(1, ended(turn)) * 1e9 / turn.nanos(), Math::max);
        // A busy compiler holds calls up too, which says nothing of the workload.
        if (jitShare(turns.subList(turns.size() - 1, turns.size())) <= 2 * QUIET_SHARE) {
            tail.add(turn, jvm.latestDrain().minus(meanCall(plan.point())));
        }
    }

    /** Adds a turn whose load came from elsewhere. */
    void add(Turn turn) {
        add(new Load(turn, (double) turn.nanos()));
    }

    private void add(Load load) {
        turns.add(load);
        Turn turn = load.turn();
        // Calls that fail for their values, as on a table that has filled up, are a result and get reported.
        List<ErrorCause> causes =
                turn.errors().keySet().stream().map(ErrorCause::of).toList();
        if (turn.calls() + turn.discardedCalls() == 0
                && !causes.stream().allMatch(cause -> cause.dependsOnValues() || cause.isDropped())) {
            throw new RunException("Every call of " + label + " failed: " + Numbers.list(causes));
        }
    }

    /** Judges the turns so far, and notes about one step a second for the chart of the warm-up. */
    boolean isWarmNow() {
        int from = windowStart(turns.size());
        if (from < 0) {
            warm = false;
        } else if (turns.get(from).turn().jvm() != null) {
            warm = jitShare(turns.subList(from, turns.size())) <= QUIET_SHARE;
        } else {
            int earlier = windowStart(from);
            warm = earlier >= 0
                    && fullSpeed(turns.subList(from, turns.size())) <= LEVEL * fullSpeed(turns.subList(earlier, from));
        }
        double seconds = Math.rint((clock.nanos() - startNanos) / 1e7) / 100;
        List<Load> fresh = turns.subList(turnsInSteps, turns.size());
        if (!fresh.isEmpty()
                && (warm
                        || steps.isEmpty()
                        || seconds >= steps.get(steps.size() - 1).seconds() + 1)) {
            steps.add(new Manifest.WarmupStep(
                    seconds, Math.rint(fullSpeed(fresh)), Math.rint(1e3 * jitShare(fresh)) / 1e3));
            turnsInSteps = turns.size();
        }
        return warm;
    }

    /** Returns the index at which the shortest window that ends at {@code end} and has enough load begins, or -1 if there is none. */
    private int windowStart(int end) {
        long calls = 0;
        double nanos = 0;
        for (int i = end - 1; i >= 0; i--) {
            Load load = turns.get(i);
            calls += ended(load.turn()) + load.turn().discardedCalls();
            nanos += load.nanos();
            if (calls >= QUIET_CALLS || nanos >= (double) quietTime.toNanos()) {
                return i;
            }
        }
        return -1;
    }

    /** The duration of the slowest calls that matter, which is at least the mean latency at this point. */
    Duration slowestCall(Point point) {
        return Collections.max(List.of(tail.length(), meanCall(atFullSpeed(point))));
    }

    /** The mean latency at a point, by Little's law. For a point that the warm-up did not visit, it is the lowest estimate from the points that it did. */
    private Duration meanCall(Point point) {
        List<Map.Entry<Point, Double>> visited = perSecond.entrySet().stream()
                .filter(each -> Scenario.route(each.getKey()).equals(Scenario.route(point)))
                .toList();
        int threads = requireNonNull(point.threads());
        double seconds = perSecond.containsKey(point)
                ? threads / perSecond.get(point)
                : (visited.isEmpty() ? perSecond.entrySet() : visited)
                        .stream()
                                .mapToDouble(each -> Math.max(
                                                threads,
                                                requireNonNull(each.getKey().threads()))
                                        / each.getValue())
                                .min()
                                .orElse(0);
        return Duration.ofNanos((long) (1e9 * seconds));
    }

    /** The most calls a second that it made with a point's pool, or 0 if that is not known. */
    double capacity(Point point) {
        return perSecond.getOrDefault(atFullSpeed(point), 0.0);
    }

    Manifest.JvmOfRound record(int round) {
        long calls = jvm.trickledCalls()
                + turns.stream()
                        .map(Load::turn)
                        .mapToLong(turn -> turn.calls() + turn.discardedCalls())
                        .sum();
        return new Manifest.JvmOfRound(
                round,
                label,
                warm,
                List.copyOf(steps),
                calls,
                jvm.peakThreads(),
                jvm.pid().map(ProcessProbe::residentBytes).orElse(null),
                jvm.service());
    }

    private static long ended(Turn turn) {
        return turn.calls() + turn.errorCount();
    }

    private static double fullSpeed(List<Load> some) {
        return some.stream()
                .map(Load::turn)
                .filter(turn -> turn.point().rate() == null)
                .mapToDouble(Turn::perSecond)
                .average()
                .orElse(0);
    }

    private static double jitShare(List<Load> some) {
        long millis = some.stream()
                .map(load -> load.turn().jvm())
                .filter(Objects::nonNull)
                .mapToLong(Turn.JvmUse::jitMillis)
                .sum();
        return millis * 1e6 / some.stream().mapToDouble(Load::nanos).sum();
    }
}
