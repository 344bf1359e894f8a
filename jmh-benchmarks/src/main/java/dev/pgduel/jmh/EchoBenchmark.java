package dev.pgduel.jmh;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.harness.load.ClosedLoop;
import dev.pgduel.harness.load.LoadException;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.harness.workload.EchoWorkload;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Control;

/**
 * The echo under plain JMH. One operation is one call, so {@code -prof gc} gives bytes per call. The load loop makes
 * the calls, and JMH's thread only waits for them: a JMH thread blocked on each call would cripple an async driver.
 */
@State(Scope.Thread)
@Fork(
        value = 3,
        jvmArgsPrepend = {"-Xms256m", "-Xmx256m", "-XX:+UseG1GC", "--enable-native-access=ALL-UNNAMED"})
@Warmup(iterations = 8, time = 5)
@Measurement(iterations = 5, time = 2)
public class EchoBenchmark {
    private static final int CALLS = 100;
    private static final Duration POLL = Duration.ofMillis(2);

    /** As for {@code --contender}; or {@code noop-blocking} or {@code noop-async}, which measure the loop alone. */
    @Param({"pgjdbc", "r2dbc", "vertx", "vertx-pipelined"})
    public String contender;

    /** The calls in flight. */
    @Param("32")
    public int threads;

    @Param("10")
    public int pool;

    private @Nullable PrivateServer server;
    private Client client;
    private ClosedLoop loop;
    private long awaited;

    @Setup
    public void open() {
        client = NoopClients.named(contender).orElseGet(this::connect);
        loop = new ClosedLoop(client, new EchoWorkload());
    }

    private Client connect() {
        ContenderSpec chosen = ContenderSpec.parse(contender);
        if (chosen.version() != null) {
            throw new BadInputException("Plain JMH runs the built-in releases. Use pgduel jmh for " + chosen + ".");
        }
        BuiltIn builtIn = Catalog.near(Catalog.jarOf(EchoBenchmark.class)).named(chosen.name());
        Options options = new Options(
                Settings.EQUAL, pool, Options.defaults().deadline(), builtIn.optionsWith(chosen.options()), true);
        PrivateServer started = PrivateServer.start(
                PostgresBinaries.find(null), Map.of("max_connections", Integer.toString(pool + 20)));
        server = started;
        return builtIn.load().open(Inspection.settleTls(started.database(), Settings.EQUAL), options);
    }

    @Setup(Level.Iteration)
    public void start() {
        awaited = loop.answered();
        loop.start(threads);
    }

    @Benchmark
    @OperationsPerInvocation(CALLS)
    public void echo(Control control) {
        awaited += CALLS;
        while (loop.answered() < awaited && !control.stopMeasurement) {
            loop.check();
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    @TearDown(Level.Iteration)
    public void drain() throws InterruptedException {
        Tally tally = loop.drain();
        if (!tally.errors().isEmpty()) {
            throw new LoadException("Calls failed: " + tally.errors());
        }
    }

    @TearDown
    public void close() {
        loop.close();
        client.close();
        if (server != null) {
            server.close();
        }
    }
}
