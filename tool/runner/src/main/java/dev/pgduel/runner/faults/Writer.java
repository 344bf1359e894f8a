package dev.pgduel.runner.faults;

import dev.pgduel.api.Database;
import dev.pgduel.api.Options;
import dev.pgduel.harness.faults.SteadyWriter;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.runner.process.ForkedJvm;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.server.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One contender's JVM in a trial, with its own way to the database, and the log of its calls. */
final class Writer implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    final int number;
    final FaultVariant variant;
    final CallLog log;

    private final Database way;
    private final @Nullable Namespace namespace;
    private final ForkedJvm fork;
    private long pid;
    private int pool;

    Writer(Run run, FaultRun plan, FaultVariant variant, int number, Database way, Path logs, boolean inNamespace)
            throws IOException {
        this.number = number;
        this.variant = variant;
        this.way = way;
        log = new CallLog(plan.perSecond());
        // The load is light, and many JVMs start at once.
        ProcessBuilder command = ForkedJvm.command(
                plan.jdk(), variant.contender().jvmArguments(List.of("-XX:TieredStopAtLevel=1")), SteadyWriter.class);
        namespace = inNamespace ? new Namespace(way.port()) : null;
        fork = new ForkedJvm(
                variant.label(),
                namespace == null ? command : namespace.around(command, variant.kernel()),
                way.password(),
                logs.resolve((number + 1) + ".log"),
                run.abort());
        if (namespace != null) {
            namespace.open(fork.port());
        }
    }

    Manifest.Entry open(FaultRun plan, Access access) throws IOException {
        DriverContender contender = variant.contender();
        Options options = access.options(plan.settings(), plan.pool(), contender.driverOptions())
                .withDeadline(Options.NO_DEADLINE);
        fork.connect();
        Reply.Opened opened = fork.ask(
                contender.opening(way, options, new WorkloadSpec.Echoes(false), plan.seed()),
                Reply.Opened.class,
                PATIENCE);
        pid = opened.pid();
        pool = opened.setups().get(0).pool();
        return contender.entry(opened.setups().get(0), plan.pool(), Map.of(), contender.jars());
    }

    int pool() {
        return pool;
    }

    void tell(Order order) {
        fork.tell(order);
    }

    /** Adds the calls since it was last asked to its log. */
    void poll() {
        log.add(fork.ask(new Order.Poll(false), Reply.Calls.class, PATIENCE));
    }

    /** Drops the packets of this JVM's open connections. Returns false if there is no network namespace. */
    boolean dropPackets() {
        if (namespace != null) {
            namespace.dropPackets(pid);
        }
        return namespace != null;
    }

    @Override
    public void close() {
        fork.close();
        if (namespace != null) {
            namespace.close();
        }
    }
}
