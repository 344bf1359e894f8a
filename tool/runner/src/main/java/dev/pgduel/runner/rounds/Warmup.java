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

/** Warms one JVM until its JIT is quiet and its rate is level. Either one alone can also be seen in a JVM that is still cold. */
public final class Warmup {
    private static final int QUIET_PASSES = 2;
    private static final int FEWEST_CALLS = 8;
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

    /** Slow calls end priming after this much quiet load, however few they were. */
    private static final Duration LONGEST_QUIET = Duration.ofSeconds(2);

    /** Slow calls may never reach the least number, so this much load stands in for it. */
    private static final Duration LONGEST_BEGINNING = Duration.ofSeconds(40);

    /** The latest pass may be this much faster than the best of those just before it, for noise. */
    private static final double LEVEL = 1.06;

    private static final double RESTING_CORE_SHARE = 0.05;
    private static final double BUSY_JIT_SHARE = 0.25;
    private static final double QUIET_CPU_SHARE = 0.05;
    private static final Duration PASS_AT_RATE = Duration.ofSeconds(1);
    private static final Duration USUAL_CAP_AT_RATE = Duration.ofSeconds(12);

    /** The JIT optimises a method after 15,000 calls at the latest, so a quiet spell before twice that many says little. */
    private static final int LEAST_CALLS_AT_RATE = 30_000;

    /**
     * How a rig warms.
     *
     * @param slice the length of one warm-up turn
     * @param slicesPerPass how many cells one pass visits
     * @param quietShare the share of the time that a warm JVM may still spend compiling
     */
    public record Rules(Priming priming, Duration slice, int slicesPerPass, double quietShare) {}

    /**
     * The steps of priming. A burst of full load shows the JIT the paths of contention. A trickle, of one caller, shows it
     * those of a light load. After a rest, a pool checks its idle connections as it will before a measured turn.
     *
     * @param quietShare the share of the load's time that a primed JVM may still spend compiling
     * @param quietCalls the calls over which that must hold, since the JIT acts only after some thousands
     * @param leastCalls the calls in all before which a quiet JIT has merely not begun
     */
    public record Priming(
            Duration burst, Duration trickle, Duration rest, double quietShare, int quietCalls, int leastCalls) {}

    private final ContenderJvm jvm;
    private final Scenario scenario;
    private final List<Point> points;
    private final Rules rules;
    private final Clock clock;
    private final List<Manifest.WarmupStep> steps = new ArrayList<>();
    private final Map<Point, Double> meanMicros = new HashMap<>();
    private final SlowTail tail = new SlowTail();
    private long calls;

    Warmup(ContenderJvm jvm, Scenario scenario, List<Point> points, Rules rules, Clock clock) {
        this.clock = clock;
        this.jvm = jvm;
        this.scenario = scenario;
        this.points = points.stream().map(this::atFullSpeed).distinct().toList();
        this.rules = rules;
    }

    /** The closed loop that warms a JVM for a point. At a rate, more threads than connections would only queue. */
    private Point atFullSpeed(Point point) {
        int pool = requireNonNullElse(point.pool(), Options.EQUAL_POOL);
        return point.rate() == null
                ? point
                : point.withRate(null).withThreads(Math.min(pool, requireNonNull(point.threads())));
    }

    /**
     * Gets most of the compiling done, while every other JVM of the round does the same. Under a steady full load the
     * compiler would be one runnable thread among dozens, and take many times longer.
     */
    void prime() throws IOException {
        Priming priming = rules.priming();
        long deadline = clock.nanos() + scenario.pace().maxWarmup().toNanos();
        List<Turn> loads = new ArrayList<>();
        for (int step = 0; clock.nanos() < deadline; step++) {
            Point point = points.get(points.size() - 1 - step % points.size());
            Turn burst = counted(jvm.prime(point, priming.burst()));
            loads.add(burst);
            loads.add(counted(jvm.prime(point.withThreads(1), priming.trickle())));
            Turn.JvmUse rest = burst.jvm();
            boolean rested = priming.rest().isZero()
                    || rest == null
                    || rest.waitingCpuNanos() < RESTING_CORE_SHARE * rest.waitingNanos();
            boolean begun = calls >= priming.leastCalls()
                    || loads.stream().mapToLong(Turn::nanos).sum() >= LONGEST_BEGINNING.toNanos();
            if (begun && rested && isPrimed(loads, priming)) {
                return;
            }
            clock.sleep(priming.rest());
        }
    }

    private static boolean isPrimed(List<Turn> loads, Priming priming) {
        long calls = 0;
        long nanos = 0;
        for (int from = loads.size() - 1; from >= 0; from--) {
            calls += loads.get(from).calls() + loads.get(from).discardedCalls();
            nanos += loads.get(from).nanos();
            if (calls >= priming.quietCalls() || nanos >= LONGEST_QUIET.toNanos()) {
                return jitShare(loads.subList(from, loads.size())) <= priming.quietShare();
            }
        }
        return false;
    }

    /** Works alone at full load until it is warm, or until the cap. */
    void settle(Runnable afterEachSlice) throws IOException {

        int count = Math.min(points.size(), rules.slicesPerPass());
        long start = clock.nanos();
        do {
            List<Turn> pass = new ArrayList<>();
            for (int i = 0; i < rules.slicesPerPass(); i++) {
                // The same cells in every pass, spread from the first to the last, so that passes can be compared.
                Point point = points.get(count == 1 ? 0 : i % count * (points.size() - 1) / (count - 1));
                Turn turn = counted(withSomeCalls(jvm::takeShort, point, rules.slice()));
                // By Little's law. The best slice counts, for the others may have been cold or disturbed.
                double micros = requireNonNull(point.threads())
                        * (turn.nanos() / 1e3)
                        / Math.max(1, turn.calls() + turn.errorCount());
                meanMicros.merge(point, micros, Math::min);
                // A busy compiler holds calls up too, which says nothing of the workload.
                if (jitShare(List.of(turn)) <= BUSY_JIT_SHARE) {
                    tail.add(
                            turn, jvm.latestDrain().minusNanos((long) (1_000 * requireNonNull(meanMicros.get(point)))));
                }
                pass.add(turn);
                afterEachSlice.run();
                if (scenario.quick()) {
                    break;
                }
            }
            double rate = pass.stream().mapToDouble(Turn::perSecond).average().orElseThrow();
            steps.add(new Manifest.WarmupStep(
                    Math.rint((clock.nanos() - start) / 1e7) / 100,
                    Math.rint(rate),
                    Math.rint(jitShare(pass) * 1e3) / 1e3));
        } while (!isWarm(steps, rules)
                && clock.nanos() - start < scenario.pace().maxWarmup().toNanos());
    }

    /**
     * The JIT's total stands still during one long compilation, and the rate has flat stretches on its way up, so both
     * must hold over several passes.
     */
    static boolean isWarm(List<Manifest.WarmupStep> steps, Rules rules) {
        int size = steps.size();
        if (size < QUIET_PASSES) {
            return false;
        }
        double before = steps.subList(Math.max(0, size - 3), size - 1).stream()
                .mapToDouble(Manifest.WarmupStep::perSecond)
                .max()
                .orElseThrow();
        return steps.subList(size - QUIET_PASSES, size).stream().allMatch(step -> step.jitShare() <= rules.quietShare())
                && steps.get(size - 1).perSecond() <= LEVEL * before;
    }

    /** The slow tail or else the mean latency, at a point or at the nearest busier one that was visited. */
    Duration slowestCall(Point point) {
        double micros = meanMicros.entrySet().stream()
                .filter(seen -> Point.ORDER.compare(seen.getKey(), atFullSpeed(point)) >= 0)
                .min(Map.Entry.comparingByKey(Point.ORDER))
                .map(Map.Entry::getValue)
                .orElse(0.0);
        return Collections.max(List.of(tail.length(), Duration.ofNanos((long) (micros * 1_000))));
    }

    Manifest.JvmOfRound record(int round, String label) {
        return new Manifest.JvmOfRound(
                round,
                label,
                isWarm(),
                steps,
                calls,
                jvm.peakThreads(),
                jvm.pid().map(ProcessProbe::residentBytes).orElse(null));
    }

    /** The most calls a second that it made with a point's pool, or 0 if that is not known. */
    double capacity(Point point) {
        Double micros = meanMicros.get(atFullSpeed(point));
        return micros == null ? 0 : requireNonNull(atFullSpeed(point).threads()) * 1e6 / micros;
    }

    /**
     * Goes on at a fixed rate, whose paths a closed loop does not take. A JVM is mostly idle then, so its compiler is
     * held to the CPU of its calls, and not to the clock. Half of its full speed comes first, which gets there sooner.
     */
    void settleAt(Point point, Runnable afterEachPass) throws IOException {
        Duration allowed = scenario.pace().maxWarmup();
        Duration cap =
                Collections.min(List.of(allowed, Collections.max(List.of(USUAL_CAP_AT_RATE, allowed.dividedBy(5)))));
        int half = (int) (capacity(point) / 2);
        for (Point paced :
                half > requireNonNull(point.rate()) ? List.of(point.withRate(half), point) : List.of(point)) {
            long deadline = clock.nanos() + cap.toNanos();
            for (int quiet = 0;
                    (quiet < QUIET_PASSES || calls < LEAST_CALLS_AT_RATE) && clock.nanos() < deadline;
                    afterEachPass.run()) {
                Turn.JvmUse use = counted(jvm.take(paced, PASS_AT_RATE)).jvm();
                quiet = use == null || use.jitMillis() * 1e6 <= QUIET_CPU_SHARE * use.cpuNanos() ? quiet + 1 : 0;
            }
        }
    }

    boolean isWarm() {
        return isWarm(steps, rules);
    }

    /** Takes one more turn that is not measured. */
    Turn take(Point point, Duration length) throws IOException {
        return counted(withSomeCalls(jvm::take, point, length));
    }

    /** A way to take a turn. */
    interface Taker {
        Turn take(Point point, Duration length) throws IOException;
    }

    /** Takes a turn, and takes it again for longer while its calls are too slow for it to hold a few. */
    static Turn withSomeCalls(Taker taker, Point point, Duration length) throws IOException {
        Turn turn = taker.take(point, length);
        boolean tooShort = point.rate() == null
                && turn.calls() + turn.errorCount() < FEWEST_CALLS
                && length.compareTo(LONGEST_RETRY) < 0;
        return tooShort ? withSomeCalls(taker, point, length.multipliedBy(4)) : turn;
    }

    private Turn counted(Turn turn) {
        calls += turn.calls() + turn.discardedCalls();
        // Calls that fail for their values, as on a table that has filled up, are a result and get reported.
        List<ErrorCause> causes =
                turn.errors().keySet().stream().map(ErrorCause::of).toList();
        if (turn.calls() + turn.discardedCalls() == 0
                && !causes.stream().allMatch(cause -> cause.dependsOnValues() || cause.isDropped())) {
            throw new RunException("Every call of " + turn.contender() + " failed: " + Numbers.list(causes));
        }
        return turn;
    }

    private static double jitShare(List<Turn> turns) {
        return turns.stream()
                        .map(Turn::jvm)
                        .filter(Objects::nonNull)
                        .mapToLong(Turn.JvmUse::jitMillis)
                        .sum()
                * 1e6
                / turns.stream().mapToLong(Turn::nanos).sum();
    }
}
