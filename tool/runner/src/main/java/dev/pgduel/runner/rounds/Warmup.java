package dev.pgduel.runner.rounds;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.scenario.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Warms the JVMs of a round, until each is warm or has had {@code --max-warmup}. {@link WarmingJvm} judges that.
 *
 * <p>There are two phases. In the first, all JVMs take load at once and on all cores, because compiling is most of the cost
 * of a round and needs no quiet machine. In the second they take turns on their own cores, exactly as they will when they
 * are measured. That phase also shows how slow the calls are, from which the {@link Planner} sizes the turns.
 *
 * <p>The hazard is a path that the warm-up never takes. The JIT leaves such a path out, and must compile again when a
 * measured turn first takes it. So the warm-up has light and full loads, fixed rates where the run has them, and one turn
 * that gathers latency.
 */
final class Warmup {

    /** How often a pass visits the fewest and the most threads of each route. */
    private static final int VISITS = 3;

    private final Duration cap;
    private final LoadGenerator loadGenerator;
    private final Clock clock;
    private final Duration slice;

    /** The lightest and the busiest closed loop of each route that is open. */
    private final List<Point> closedLoops;

    /** The highest rate of each of those routes, where the run has rates. */
    private final List<Point> rates;

    Warmup(Scenario scenario, List<Point> points, LoadGenerator loadGenerator, Clock clock) {
        this.cap = scenario.timing().maxWarmup();
        this.loadGenerator = loadGenerator;
        this.clock = clock;
        this.slice = loadGenerator.longTurn().dividedBy(8);
        List<List<Point>> routes = scenario.routes().stream()
                .map(route -> points.stream()
                        .filter(point -> Scenario.route(point).equals(route))
                        .toList())
                .toList();
        closedLoops = routes.stream()
                .flatMap(own -> Stream.of(own.get(0), own.get(own.size() - 1)))
                .map(WarmingJvm::atFullSpeed)
                .distinct()
                .toList();
        rates = routes.stream()
                .map(own -> own.get(own.size() - 1))
                .filter(point -> point.rate() != null)
                .toList();
    }

    /** Runs the first phase for one JVM. It alternates a full load with a light one, and pauses for the compiler, which under a steady full load would be one runnable thread among dozens. */
    void besideOthers(WarmingJvm jvm, Set<WarmingJvm> cold) throws IOException {
        long deadline = clock.nanos() + cap.toNanos();
        for (int step = 0; clock.nanos() < deadline; step++) {
            if (jvm.isWarmNow()) {
                cold.remove(jvm);
            }
            if (loadGenerator.warmsSlowly() ? cold.isEmpty() : !cold.contains(jvm)) {
                return;
            }
            Point point = closedLoops.get(closedLoops.size() - 1 - step % closedLoops.size());
            // The code that gathers the latency is loaded early, since new classes undo compiled code.
            Turn full = jvm.take(step == 0 ? slice(point).as(Turn.Kind.WHOLE) : slice(point));
            Point light = rates.isEmpty() ? point.withThreads(1) : point.withRate(1 + (int) (full.perSecond() / 2));
            jvm.take(slice(light));
        }
    }

    /** Runs the second phase. A JVM drops out once it is warm, unless all must stop together. */
    void inTurns(Collection<WarmingJvm> jvms, Runnable afterEachTurn) throws IOException {

        Map<WarmingJvm, Long> spentNanos = new HashMap<>();
        List<WarmingJvm> cold = List.copyOf(jvms);
        while (!cold.isEmpty()) {
            long start = clock.nanos();
            pass(cold, afterEachTurn);
            long eachNanos = (clock.nanos() - start) / cold.size();
            List<WarmingJvm> still = cold.stream()
                    .filter(jvm -> !jvm.isWarmNow() && spentNanos.merge(jvm, eachNanos, Long::sum) < cap.toNanos())
                    .toList();
            cold = loadGenerator.warmsSlowly() && !still.isEmpty() ? cold : still;
        }
    }

    private void pass(List<WarmingJvm> jvms, Runnable afterEachTurn) throws IOException {
        for (int visit = 0; visit < (cap.isZero() ? 1 : VISITS); visit++) {
            for (WarmingJvm jvm : jvms) {
                for (Point point : closedLoops) {
                    jvm.observe(slice(point));
                }
                for (Point point : rates) {
                    jvm.take(TurnPlan.whole(point, slice.multipliedBy(4))
                            .withSeed(ThreadLocalRandom.current().nextLong()));
                }
                afterEachTurn.run();
            }
        }
        if (!cap.isZero()) {
            List<Turn> rehearsed = loadGenerator.rehearse(
                    jvms.stream().map(WarmingJvm::jvm).toList(), closedLoops.get(closedLoops.size() - 1));
            for (int i = 0; i < rehearsed.size(); i++) {
                jvms.get(i).add(rehearsed.get(i));
            }
        }
    }

    private TurnPlan slice(Point point) {
        return new TurnPlan(
                point,
                Planner.LEAST_RAMP,
                slice,
                Turn.Kind.SHORT,
                ThreadLocalRandom.current().nextLong());
    }
}
