package dev.pgduel.cli.jmh;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.analysis.run.Point;
import dev.pgduel.analysis.run.Turn;
import dev.pgduel.cli.run.ContenderJvm;
import dev.pgduel.cli.run.Fork;
import dev.pgduel.cli.run.Libraries;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.server.Server;
import dev.pgduel.jmh.link.Order;
import dev.pgduel.jmh.link.Reply;
import dev.pgduel.jmh.load.Tally;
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
    private final Server server;
    private final Libraries libraries;
    private final int round;
    private final Fork fork;
    private long pid;
    private @Nullable Integer peakThreads;

    JmhJvm(Rig.Context context, Server server, Libraries libraries, int round, int turns) throws IOException {
        this.scenario = context.scenario();
        this.server = server;
        this.libraries = libraries;
        this.round = round;
        this.fork = JmhRunner.start(
                context, libraries.contender(), server.access().database().password(), round, turns);
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        fork.connect();
        List<Order.Route> routes = scenario.routes().stream()
                .map(route -> new Order.Route(
                        server.access(route).database().url(),
                        server.access(route).options(scenario.settings(), route.pool(), libraries.options())))
                .toList();
        // Each JVM draws its own values, so that one that writes never repeats another's keys.
        long seed = Objects.hash(scenario.seed(), round, libraries.contender().label());
        Reply.Opened opened = fork.ask(
                new Order.Open(libraries.jars().stream().map(Path::toString).toList(), routes, server.workload(), seed),
                Reply.Opened.class,
                PATIENCE);
        pid = opened.pid();
        return libraries.entry(
                opened.setups().get(0), scenario.routes().get(0).pool(), Map.of(), Libraries.hashed(libraries.jars()));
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
                libraries.contender().label(),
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
