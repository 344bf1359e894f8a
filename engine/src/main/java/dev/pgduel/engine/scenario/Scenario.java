package dev.pgduel.engine.scenario;

import dev.pgduel.api.Settings;
import dev.pgduel.engine.process.Jdk;
import dev.pgduel.format.Point;
import dev.pgduel.format.RunKind;
import dev.pgduel.harness.catalog.ContenderSpec;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that was asked for, with the defaults filled in.
 *
 * @param contenders with the control last
 * @param p99 the latency target whose highest rate is searched for
 */
public record Scenario(
        RunKind kind,
        List<Contender> contenders,
        String baseline,
        Settings settings,
        WorkloadChoice workload,
        List<Point> points,
        @Nullable Duration p99,
        boolean flame,
        Pace pace,
        Rounds rounds,
        boolean quick,
        long seed,
        Jdk jdk,

        ServerChoice server) {

    /**
     * How time is shared out in a round.
     *
     * @param turn the least length of a turn
     * @param turns how many each cell gets in a round
     */
    public record Pace(Duration turn, int turns, Duration maxWarmup) {}

    /** How many rounds to run: at least so many, and with a precision more, until it is reached or they run out. */
    public record Rounds(int least, int most, @Nullable Double precision) {}

    /** What a command chooses where the user does not. */
    public record Defaults(
            List<ContenderSpec> contenders,
            Pace pace,
            Pace quickPace,
            Duration shortestTurn,
            List<Integer> quickThreads) {}

    /** A name for a contender's files. A label may hold anything, so its place in the line-up keeps it apart. */
    public String fileName(Contender contender) {
        return (contenders.indexOf(contender) + 1) + "-" + contender.label().replaceAll("[^\\w.-]", "_");
    }

    public boolean atFixedRates() {
        return p99 != null || points.get(0).rate() != null;
    }

    /** A route is a pool and a delay. Each needs a client of its own. */
    public List<Point> routes() {
        return points.stream().map(Scenario::route).distinct().toList();
    }

    public static Point route(Point point) {
        return new Point(null, point.pool(), point.delayMicros(), null);
    }

    /** The connections that all contenders hold at once. */
    public int connections() {
        return contenders.stream()
                .mapToInt(contender -> routes().stream()
                        .mapToInt(route -> contender.connections(route.pool()))
                        .sum())
                .sum();
    }
}
