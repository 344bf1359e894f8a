package dev.pgduel.harness.link;

import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.harness.catalog.DriverLoader;
import dev.pgduel.harness.load.TurnLoad;
import dev.pgduel.harness.workload.WorkloadSpec;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** An order from pgduel to a fork. */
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

    /** Close every client, and open one for this route. */
    record Reopen(Route route) implements Order {}

    /** Runs one turn on the given pool, and returns its counts. */
    record Turn(int route, TurnLoad load) implements Order {}

    /** Returns the latency of the last turn. */
    record Latency() implements Order {}

    /** Write {@code rows} rows in batches, and note the time after each window of them. */
    record Sustain(int threads, long rows, int batch, int window) implements Order {}

    /** Write one numbered row after another at a steady rate. Blocking calls use at most {@code threads} threads. */
    record Steady(String sql, int perSecond, int threads) implements Order {}

    /** Write numbered rows in a closed loop of {@code callers} callers. */
    record Busy(String sql, int callers) implements Order {}

    /** Write one numbered row, with a statement whose second parameter is how long it takes. */
    record Write(String sql, long millis) implements Order {}

    /** Returns what has been written since the last poll, and stops the writing if asked to. */
    record Poll(boolean stop) implements Order {}

    /** Asks for a reply at once, even in the middle of a turn, to show that the fork is not frozen. */
    record Ping() implements Order {}

    /** Moves the fork from its warm-up to its measured turns, or from those to closing. */
    record Proceed() implements Order {}
}
