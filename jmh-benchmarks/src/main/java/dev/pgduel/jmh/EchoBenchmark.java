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
import dev.pgduel.harness.meter.JvmThreads;
import dev.pgduel.harness.workload.EchoWorkload;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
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
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 5, time = 2)
public class EchoBenchmark {
    private static final int CALLS = 100;
    private static final Duration POLL = Duration.ofMillis(2);
    private static final Duration BURST = Duration.ofMillis(50);
    private static final int QUIET_BURSTS = 6;
    private static final int MOST_BURSTS = 200;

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
    public void open() throws InterruptedException {
        client = NoopClients.named(contender).orElseGet(this::connect);
        loop = new ClosedLoop(client, new EchoWorkload());
        letTheCompilerWork();
    }

    /**
     * Under a steady load the compiler is one runnable thread among dozens, and would need JMH's warm-up to last half a
     * minute. Bursts of load with pauses for it get the same done in a few seconds.
     */
    private void letTheCompilerWork() throws InterruptedException {
        JvmThreads jvm = new JvmThreads(ProcessHandle.current().pid());
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int burst = 0, quiet = 0; burst < MOST_BURSTS && quiet < QUIET_BURSTS; burst++) {
            long before = compiler.getTotalCompilationTime();
            loop.start(threads);
            loop.count(BURST);
            loop.drain();
            jvm.find();
            loop.awaitCompiler(jvm::isCompiling);
            quiet = compiler.getTotalCompilationTime() - before < BURST.toMillis() / 10 ? quiet + 1 : 0;
        }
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
