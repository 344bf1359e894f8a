package dev.pgduel.harness.link;

import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.harness.catalog.DriverLoader;
import dev.pgduel.harness.workload.WorkloadSpec;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a fork is told to do. */
public sealed interface Order extends Serializable {

    /**
     * Load this driver, and open a client for each route.
     *
     * @param handicap CPU time that every call burns, for checking that a run finds a known slowdown
     * @param awaitCompiler whether a turn ends only once the JIT is idle
     */
    record Open(
            List<String> jars,
            String driver,
            List<Route> routes,
            WorkloadSpec workload,
            long seed,
            Duration handicap,
            boolean awaitCompiler)
            implements Order {
        public Driver load() {
            return DriverLoader.isolated(jars.stream().map(Path::of).toList(), driver);
        }
    }

    /** A server, without its password, and the options to open it with. */
    record Route(String url, Options options) implements Serializable {}

    /** Load one route with this many calls in flight, or at a fixed rate with at most that many. */
    record Turn(int route, int threads, @Nullable Integer rate, Duration length, long arrivalsSeed) implements Order {}

    /** Load one route in a closed loop, after a brief ramp-up, and give only the counts. */
    record ShortTurn(int route, int threads, Duration length) implements Order {}

    /** Write so many rows, in calls of a batch each, and note the time after each window of them. */
    record Sustain(int threads, long rows, int batch, int window) implements Order {}

    /** Write one numbered row after another at a steady rate, from at most so many threads if the calls block. */
    record Steady(String sql, int perSecond, int threads) implements Order {}

    /** Say what has been written, and perhaps send no more. */
    record Poll(boolean stop) implements Order {}

    /** Show that you are alive, whatever you are doing. */
    record Ping() implements Order {}

    /** Go on to the next stage: from the warm-up to the measured turns, and from those to closing. */
    record Proceed() implements Order {}
}
