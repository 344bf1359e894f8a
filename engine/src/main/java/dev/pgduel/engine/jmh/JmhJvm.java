package dev.pgduel.engine.jmh;

import static java.util.Objects.requireNonNull;

import dev.pgduel.engine.process.ForkedJvm;
import dev.pgduel.engine.rounds.ContenderJvm;
import dev.pgduel.engine.scenario.BuiltInWorkload;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.Turn;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.harness.workload.ScriptCounts;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.testbed.probe.ProcessProbe;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A contender in a JMH fork. */
final class JmhJvm implements ContenderJvm {
    /** Longer than a login, or than a turn's ramp-up and drain, can take. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final int PRIMING_TURNS_PER_LONG = 14;

    private final Scenario scenario;
    private final WorkloadServer server;
    private final Contender contender;
    private final int round;
    private final long seed;
    private final ForkedJvm fork;
    private final Map<Point, Integer> turnsByPoint = new HashMap<>();
    private long pid;
    private Duration latestDrain = Duration.ZERO;
    private int primed;
    private @Nullable Point lastShort;
    private @Nullable Integer peakThreads;

    JmhJvm(Scenario scenario, WorkloadServer server, Contender contender, int round, long seed, ForkedJvm fork) {
        this.seed = seed;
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
                        server.access(route).options(scenario.settings(), route.pool(), contender.driverOptions())))
                .toList();

        Reply.Opened opened = fork.ask(
                new Order.Open(
                        contender.jars().stream().map(Path::toString).toList(),
                        contender.driver(),
                        routes,
                        server.workload(),
                        seed,
                        contender.handicap(),
                        !scenario.pace().maxWarmup().isZero()),
                Reply.Opened.class,
                PATIENCE);
        pid = opened.pid();
        return contender.entry(opened.setups().get(0), scenario.routes().get(0).pool(), Map.of(), contender.jars());
    }

    @Override
    public Turn prime(Point point, Duration length) {
        // Both kinds of turn are measured later, so the JIT is shown both.
        return primed++ % PRIMING_TURNS_PER_LONG == 0 ? work(point, length) : takeShort(point, length);
    }

    @Override
    public Turn takeShort(Point point, Duration length) {
        Reply.Counted reply = fork.ask(
                new Order.ShortTurn(
                        scenario.routes().indexOf(Scenario.route(point)), requireNonNull(point.threads()), length),
                Reply.Counted.class,
                length.plus(PATIENCE));
        ended(point, reply.drainNanos(), reply.totals());
        Turn turn = Turn.ofShort(
                        round,
                        contender.label(),
                        point,
                        length.toNanos(),
                        reply.calls(),
                        reply.discarded(),
                        reply.errors(),
                        1)
                .withOperations(operations(
                        reply.scripts(),
                        (name, script) -> new Turn.Operation(name, script.calls(), script.errors(), null)));
        // A process's CPU clock ticks every 10 ms. With the waits between them, the errors of a cell's turns cancel.
        long cpuNanos = reply.used().cpuNanos()
                + (point.equals(lastShort) ? reply.waiting().cpuNanos() : 0);
        lastShort = point;

        return turn.withJvm(new Turn.JvmUse(
                turn.windowShare(cpuNanos),
                turn.windowShare(reply.used().bytes()),
                reply.used().jitMillis(),
                reply.waiting().nanos(),
                reply.waiting().cpuNanos()));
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
        // Every contender gets the same arrivals in its nth measured turn at a point.
        long arrivals = Seeds.of(
                scenario.seed(),
                round,
                point.withRate(null),
                turnsByPoint.merge(point.withRate(null), 1, Integer::sum));
        Order order = new Order.Turn(
                scenario.routes().indexOf(Scenario.route(point)),
                requireNonNull(point.threads()),
                point.rate(),
                length,
                arrivals);
        Reply.Measured reply = fork.ask(order, Reply.Measured.class, length.plus(PATIENCE));
        peakThreads = reply.peakThreads();
        lastShort = null;
        Tally tally = reply.tally();
        // The meter is read just outside the window, and late if the fork's cores are busy.
        double scale = (double) length.toNanos() / reply.used().nanos();
        ended(point, tally.drainNanos(), reply.totals());
        return Turn.of(
                        round,
                        contender.label(),
                        point,
                        length.toNanos(),
                        tally.calls(),
                        reply.discarded(),
                        tally.errors(),
                        tally.latencyMicros())
                .withJvm(new Turn.JvmUse(
                        (long) (Math.max(0, reply.used().cpuNanos()) * scale),
                        (long) (reply.used().bytes() * scale),
                        reply.used().jitMillis(),
                        reply.waiting().nanos(),
                        Math.max(0, reply.waiting().cpuNanos())))
                .withDetails(
                        scenario.workload().is(BuiltInWorkload.MIXED) ? Turn.encode(tally.fastLatencyMicros()) : null,
                        point.rate() == null ? null : tally.latenessMicros().getValueAtPercentile(99),
                        point.rate() == null ? tally.slowestCallerShare() : null)
                .withOperations(operations(
                        tally.scripts(),
                        (name, script) -> new Turn.Operation(
                                name, script.calls(), script.errors(), Turn.encode(script.latencyMicros()))));
    }

    private void ended(Point point, long drainNanos, List<ScriptCounts> totals) {
        latestDrain = Duration.ofNanos(drainNanos);
        server.watch().update(List.of(seed, Scenario.route(point)), totals);
    }

    @Override
    public Duration latestDrain() {
        return latestDrain;
    }

    /** Names a fork's figures for each script. It has none yet for a script that it has never called. */
    private <T> List<Turn.Operation> operations(List<T> scripts, BiFunction<String, T, Turn.Operation> named) {
        List<String> names = server.workload().scriptNames();
        return IntStream.range(0, names.size())
                .mapToObj(i -> i < scripts.size()
                        ? named.apply(names.get(i), scripts.get(i))
                        : new Turn.Operation(names.get(i), 0, 0, null))
                .toList();
    }

    @Override
    public void endWarmup() {

        turnsByPoint.clear();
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
