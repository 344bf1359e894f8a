package dev.pgduel.runner.jmh;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Setup;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.process.ForkedJvm;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.scenario.BuiltInWorkload;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.Access;
import dev.pgduel.runner.server.WorkloadServer;
import dev.pgduel.testbed.probe.ProcessProbe;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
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
    private List<Point> routes;
    private int reopened;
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
                        !scenario.pace().maxWarmup().isZero()),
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
    public Turn prime(Point point, Duration length) {
        // Both kinds of turn are measured later, so the JIT is shown both.
        return primed++ % PRIMING_TURNS_PER_LONG == 0 ? timed(work(point, length, false)) : takeShort(point, length);
    }

    @Override
    public Turn takeShort(Point point, Duration length) {
        return work(point, length, true);
    }

    @Override
    public Turn sum(List<Turn> turns) {
        return turns.get(0).point().rate() == null ? Turn.sum(turns) : timed(Turn.sum(turns));
    }

    @Override
    public Turn take(Point point, Duration length) {
        Optional<ProcessProbe.CpuTimes> before = server.cpuTimes();
        Turn turn = work(point, length, false);
        Long postgresNanos = before.map(earlier ->
                        turn.windowShare(server.cpuTimes().orElseThrow().nanosSince(earlier)))
                .orElse(null);
        return timed(Turn.sum(List.of(turn))).as(Turn.Kind.WHOLE).withOthers(new Turn.OtherUse(postgresNanos, null));
    }

    private Turn work(Point point, Duration length, boolean isShort) {
        int rate = requireNonNullElse(point.rate(), 0);
        // Every contender gets the same calls in its nth measured turn at a point.
        long schedule = rate == 0
                ? 0
                : Seeds.of(
                        scenario.seed(),
                        round,
                        point.withRate(null),
                        turnsByPoint.merge(point.withRate(null), 1, Integer::sum));
        Reply.Counted reply = fork.ask(
                new Order.Turn(
                        routes.indexOf(Scenario.route(point)),
                        requireNonNull(point.threads()),
                        rate,
                        length,
                        isShort,
                        schedule),
                Reply.Counted.class,
                length.multipliedBy(2).plus(PATIENCE));
        latestDrain = Duration.ofNanos(reply.drainNanos());
        server.watch().update(List.of(seed, reopened, Scenario.route(point)), reply.totals());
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
                        i -> i < reply.scripts().size() ? reply.scripts().get(i) : new Reply.ScriptCount(0, 0),
                        i -> null));
        // In a closed loop the CPU clock ticks every 10 ms. With the waits between them, the errors of a cell's short
        // turns cancel.
        long cpuNanos = reply.used().cpuNanos()
                + (isShort && point.equals(lastShort) ? reply.waiting().cpuNanos() : 0);
        lastShort = isShort && rate == 0 ? point : null;
        return turn.withJvm(new Turn.JvmUse(
                turn.windowShare(cpuNanos),
                turn.windowShare(reply.used().bytes()),
                reply.used().jitMillis(),
                reply.waiting().nanos(),
                reply.waiting().cpuNanos()));
    }

    /** Fetches the latency, which is too large to be sent after every short turn. */
    private Turn timed(Turn turn) {
        Reply.Timed reply = fork.ask(new Order.Latency(), Reply.Timed.class, PATIENCE);
        Tally tally = reply.tally();
        peakThreads = reply.peakThreads();
        boolean paced = turn.point().rate() != null;
        List<Turn.Operation> counts = requireNonNullElse(turn.operations(), List.of());
        return turn.withLatency(tally.latencyMicros())
                .withDetails(
                        scenario.workload().is(BuiltInWorkload.MIXED) ? Turn.encode(tally.fastLatencyMicros()) : null,
                        paced ? Long.valueOf(tally.latenessMicros().getValueAtPercentile(99)) : null,
                        paced ? null : tally.slowestCallerShare())
                .withOperations(operations(
                        i -> new Reply.ScriptCount(
                                counts.get(i).calls(), counts.get(i).errors()),
                        i -> i < tally.scripts().size()
                                ? Turn.encode(tally.scripts().get(i).latencyMicros())
                                : null));
    }

    @Override
    public Duration latestDrain() {
        return latestDrain;
    }

    /** Names a fork's figures for each script. It has none yet for a script that it has never called. */
    private List<Turn.Operation> operations(
            IntFunction<Reply.ScriptCount> counts, IntFunction<@Nullable String> latency) {
        List<String> names = server.workload().scriptNames();
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Turn.Operation(
                        names.get(i), counts.apply(i).calls(), counts.apply(i).errors(), latency.apply(i)))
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
