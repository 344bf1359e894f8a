package dev.pgduel.engine.jmh;

import static java.util.Objects.requireNonNull;

import dev.pgduel.engine.process.ForkedJvm;
import dev.pgduel.engine.rounds.ContenderJvm;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.Turn;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.testbed.probe.ProcessProbe;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A contender in a JMH fork. */
final class JmhJvm implements ContenderJvm {
    /** Longer than a login, or than a turn's ramp-up and drain, can take. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Scenario scenario;
    private final WorkloadServer server;
    private final Contender contender;
    private final int round;
    private final ForkedJvm fork;
    private long pid;
    private @Nullable Integer peakThreads;

    JmhJvm(Scenario scenario, WorkloadServer server, Contender contender, int round, ForkedJvm fork) {
        this.scenario = scenario;
        this.server = server;
        this.contender = contender;
        this.round = round;
        this.fork = fork;
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        fork.connect();
        List<Order.Route> routes = scenario.routes().stream()
                .map(route -> new Order.Route(
                        server.access(route).database().url(),
                        server.access(route).options(scenario.settings(), route.pool(), contender.options())))
                .toList();
        // Each JVM draws its own values, so that one that writes never repeats another's keys.
        long seed = Objects.hash(scenario.seed(), round, contender.label());
        Reply.Opened opened = fork.ask(
                new Order.Open(contender.jars().stream().map(Path::toString).toList(), routes, server.workload(), seed),
                Reply.Opened.class,
                PATIENCE);
        pid = opened.pid();
        return contender.entry(opened.setups().get(0), scenario.routes().get(0).pool(), Map.of(), contender.jars());
    }

    @Override
    public Turn prime(Point point, Duration length) {
        return work(point, length);
    }

    @Override
    public Turn take(Point point, Duration length) {
        Optional<ProcessProbe.CpuTimes> before = server.cpuTimes();
        Turn turn = work(point, length);
        return turn.withOthers(new Turn.OtherUse(
                before.map(earlier ->
                                turn.windowShare(server.cpuTimes().orElseThrow().nanosSince(earlier)))
                        .orElse(null),
                null));
    }

    private Turn work(Point point, Duration length) {
        Order order = new Order.Turn(
                scenario.routes().indexOf(Scenario.route(point)),
                requireNonNull(point.threads()),
                point.rate(),
                length);
        Reply.Measured reply = fork.ask(order, Reply.Measured.class, length.plus(PATIENCE));
        peakThreads = reply.peakThreads();
        Tally tally = reply.tally();
        // The meter is read just outside the window, and late if the fork's cores are busy.
        double scale = (double) length.toNanos() / reply.used().nanos();
        return new Turn(
                round,
                contender.label(),
                point,
                length.toNanos(),
                tally.calls(),
                reply.discarded(),
                tally.errors(),
                Turn.encode(tally.latencyMicros()),
                new Turn.JvmUse(
                        (long) (reply.used().cpuNanos() * scale),
                        (long) (reply.used().bytes() * scale),
                        reply.used().jitMillis(),
                        reply.waiting().nanos(),
                        reply.waiting().cpuNanos()),
                null,
                server.workload().slowestCall().isZero() ? null : Turn.encode(tally.fastLatencyMicros()),
                point.rate() == null ? null : tally.latenessMicros().getValueAtPercentile(99));
    }

    @Override
    public void endWarmup() {
        fork.tell(new Order.Proceed());
    }

    @Override
    public @Nullable Integer peakThreads() {
        return peakThreads;
    }

    @Override
    public Optional<Long> pid() {
        return Optional.of(pid);
    }

    @Override
    public void finish() {
        fork.finish();
    }

    @Override
    public void close() {
        fork.close();
    }
}
