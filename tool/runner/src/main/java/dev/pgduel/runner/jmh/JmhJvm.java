package dev.pgduel.runner.jmh;

import dev.pgduel.api.Setup;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.process.ForkedJvm;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.rounds.Tallies;
import dev.pgduel.runner.rounds.TurnPlan;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.Access;
import dev.pgduel.runner.server.WorkloadServer;
import dev.pgduel.testbed.probe.ProcessProbe;
import dev.pgduel.workload.BuiltInWorkload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A contender in a JMH fork. */
final class JmhJvm implements ContenderJvm {
    /** Longer than a login, or than a turn's ramp-up and drain, can take. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Scenario scenario;
    private final WorkloadServer server;
    private final DriverContender contender;
    private final int round;
    private final long seed;
    private final ForkedJvm fork;

    private List<Point> routes;
    private int reopened;
    private long pid;
    private Duration latestDrain = Duration.ZERO;
    private long trickled;
    private @Nullable Integer peakThreads;

    JmhJvm(Scenario scenario, WorkloadServer server, DriverContender contender, int round, long seed, ForkedJvm fork) {
        this.seed = seed;
        this.scenario = scenario;
        this.server = server;
        this.contender = contender;
        this.round = round;
        this.fork = fork;
        this.routes = scenario.routes();
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        fork.connect();
        Reply.Opened opened = fork.ask(
                new Order.Open(
                        contender.jars().stream().map(Path::toString).toList(),
                        contender.driver(),
                        routes.stream().map(this::way).toList(),
                        server.workload(),
                        seed,
                        contender.handicap(),
                        !scenario.timing().maxWarmup().isZero()),
                Reply.Opened.class,
                PATIENCE);
        pid = opened.pid();
        Setup setup = opened.setups().get(0);
        return contender.entry(
                setup,
                scenario.load().sizesPools()
                        ? Integer.valueOf(setup.pool())
                        : routes.get(0).pool(),
                Map.of(),
                contender.jars());
    }

    private Order.Route way(Point route) {
        Access access = server.access(route);
        return new Order.Route(
                access.database().url(), access.options(scenario.settings(), route.pool(), contender.driverOptions()));
    }

    @Override
    public void reopen(Point point) {
        routes = List.of(Scenario.route(point));
        reopened++;
        fork.ask(new Order.Reopen(way(routes.get(0))), Reply.Opened.class, PATIENCE);
    }

    @Override
    public Turn take(TurnPlan plan) {
        if (plan.isShort()) {
            return work(plan);
        }
        Optional<ProcessProbe.CpuTimes> before = server.server().cpuTimes();
        Turn turn = work(plan);
        Long postgresNanos = before.map(earlier -> turn.windowShare(
                        server.server().cpuTimes().orElseThrow().nanosSince(earlier)))
                .orElse(null);
        // The latency is too large to be sent after every short turn.
        Reply.Timed reply = fork.ask(new Order.Latency(), Reply.Timed.class, PATIENCE);
        peakThreads = reply.peakThreads();
        return Tallies.timed(
                        Turn.sum(List.of(turn)), reply.tally(), server.choice().is(BuiltInWorkload.MIXED))
                .withOthers(new Turn.OtherUse(postgresNanos, null));
    }

    private Turn work(TurnPlan plan) {
        Point point = plan.point();
        Reply.Counted reply = fork.ask(
                new Order.Turn(routes.indexOf(Scenario.route(point)), plan.load()),
                Reply.Counted.class,
                plan.length().multipliedBy(2).plus(PATIENCE));
        latestDrain = Duration.ofNanos(reply.drainNanos());
        trickled += reply.trickled();
        server.watch().update(List.of(seed, reopened, Scenario.route(point)), reply.totals());
        Turn turn = Turn.ofShort(
                        round,
                        contender.label(),
                        point,
                        plan.length().toNanos(),
                        reply.calls(),
                        reply.discarded(),
                        reply.errors(),
                        1)
                .withOperations(Tallies.operations(server.workload().scriptNames(), reply.scripts()));
        return turn.withJvm(new Turn.JvmUse(
                turn.windowShare(reply.used().cpuNanos()),
                turn.windowShare(reply.used().bytes()),
                reply.used().jitMillis(),
                reply.waiting().nanos(),
                reply.waiting().cpuNanos()));
    }

    @Override
    public Duration latestDrain() {
        return latestDrain;
    }

    @Override
    public long trickledCalls() {
        return trickled;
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
