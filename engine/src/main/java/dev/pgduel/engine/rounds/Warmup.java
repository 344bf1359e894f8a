package dev.pgduel.engine.rounds;

import dev.pgduel.engine.process.RunException;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.Turn;
import dev.pgduel.testbed.probe.ProcessProbe;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Warms one JVM until its JIT is quiet and its rate is level. Neither alone means warm. */
public final class Warmup {
    private static final int QUIET_PASSES = 2;
    /** The latest pass may be this much faster than the best of those just before it, for noise. */
    private static final double LEVEL = 1.06;

    private static final Duration BURST = Duration.ofMillis(200);
    private static final Duration TRICKLE = Duration.ofMillis(800);
    private static final Duration REST = Duration.ofMillis(550);
    private static final double RESTING_CORE_SHARE = 0.05;

    /**
     * How a rig warms.
     *
     * @param slice the length of one warm-up turn
     * @param slicesPerPass how many cells one pass visits
     * @param quietShare the share of the time that a warm JVM may still spend compiling
     * @param primedShare the same, for the end of priming
     */
    public record Rules(Duration slice, int slicesPerPass, double quietShare, double primedShare) {}

    private final ContenderJvm jvm;
    private final Scenario scenario;
    private final Rules rules;
    private final Clock clock;
    private final List<Manifest.WarmupStep> steps = new ArrayList<>();
    private final Map<Point, Double> meanMicros = new HashMap<>();
    private long calls;
    private int next;

    Warmup(ContenderJvm jvm, Scenario scenario, Rules rules, Clock clock) {
        this.clock = clock;
        this.jvm = jvm;
        this.scenario = scenario;
        this.rules = rules;
    }

    /**
     * Gets most of the compiling done, while every other JVM of the round does the same. Under a full load the compiler
     * is one runnable thread among dozens, and takes many times longer. So each pass is a burst, which shows it the
     * paths of contention; a trickle, which keeps its queue from going stale; and a rest, after which a pool checks its
     * idle connections as it will before every measured turn.
     */
    void prime() throws IOException {
        long deadline = clock.nanos() + scenario.pace().maxWarmup().toNanos();
        for (int quiet = 0; quiet < QUIET_PASSES && clock.nanos() < deadline; ) {
            Point point = scenario.points()
                    .get(scenario.points().size()
                            - 1
                            - next++ % scenario.points().size());
            Turn burst = counted(jvm.prime(point.withRate(null), BURST));
            Turn trickle = counted(jvm.prime(point.withRate(null).withThreads(1), TRICKLE));
            Turn.JvmUse rest = burst.jvm();
            boolean rested = rest == null || rest.waitingCpuNanos() < RESTING_CORE_SHARE * rest.waitingNanos();
            quiet = rested && jitShare(List.of(burst, trickle)) <= rules.primedShare() ? quiet + 1 : 0;
            clock.sleep(REST);
        }
    }

    /** Works alone at full load until it is warm, or until the cap. */
    void settle(Runnable afterEachSlice) throws IOException {
        List<Point> all = scenario.points();
        int count = Math.min(all.size(), rules.slicesPerPass());
        long start = clock.nanos();
        do {
            List<Turn> pass = new ArrayList<>();
            for (int i = 0; i < rules.slicesPerPass(); i++) {
                // The same cells in every pass, spread from the first to the last, so that passes can be compared.
                Point point = all.get(count == 1 ? 0 : i % count * (all.size() - 1) / (count - 1));
                Turn turn = counted(jvm.take(point, rules.slice()));
                meanMicros.put(point, turn.latencyMicros().getMean());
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

    /** The mean latency at a point, or at the nearest busier one that was visited. */
    Duration expectedCall(Point point) {
        double micros = meanMicros.entrySet().stream()
                .filter(seen -> Point.ORDER.compare(seen.getKey(), point) >= 0)
                .min(Map.Entry.comparingByKey(Point.ORDER))
                .map(Map.Entry::getValue)
                .orElse(0.0);
        return Duration.ofNanos((long) (micros * 1_000));
    }

    Manifest.JvmOfRound record(int round, String label) {
        return new Manifest.JvmOfRound(
                round,
                label,
                isWarm(steps, rules),
                steps,
                calls,
                jvm.peakThreads(),
                jvm.pid().map(ProcessProbe::residentBytes).orElse(null));
    }

    /** Sets a search up with what the cell can do at most, and shows the JIT the paths of a fixed rate. */
    RateSearch search(Point point, Duration target) throws IOException {
        RateSearch search = new RateSearch(
                target,
                counted(jvm.take(point, scenario.pace().turn().dividedBy(5))).perSecond());
        counted(jvm.take(point.withRate(search.rate()), scenario.pace().turn().dividedBy(2)));
        return search;
    }

    private Turn counted(Turn turn) {
        if (turn.calls() + turn.discardedCalls() == 0 && turn.errorCount() > 0) {
            throw new RunException("Every call of " + turn.contender() + " failed: "
                    + String.join("; ", turn.errors().keySet()));
        }
        calls += turn.calls() + turn.discardedCalls();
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
