package dev.pgduel.runner.http;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.harness.workload.WorkloadFile;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.rounds.LoadGenerator;
import dev.pgduel.runner.rounds.Schedule;
import dev.pgduel.runner.rounds.TurnPlan;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.StopRule;
import dev.pgduel.runner.scenario.TargetContender;
import dev.pgduel.runner.server.RunServer;
import dev.pgduel.runner.server.WorkloadServer;
import dev.pgduel.testbed.ScratchFolder;
import dev.pgduel.workload.BuiltInWorkload;
import dev.pgduel.workload.SqlWorkload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each contender an echo server, and loads them in turn. JMeter makes a closed loop, and pgduel sends a fixed rate itself, unless remote engines do. */
public final class HttpLoadGenerator implements LoadGenerator {

    private static final Duration TURN = Duration.ofMillis(100);
    private static final Duration SHORTEST_TURN = Duration.ofMillis(50);
    private static final Duration LONG_TURN = Duration.ofMillis(600);

    /** The turns of remote engines must be much longer than the skew between their clocks. */
    private static final Duration REMOTE_TURN = Duration.ofSeconds(2);

    private static final int REHEARSED_TURNS = 5;

    private final Run run;
    private final Scenario scenario;
    private final boolean dashboard;
    private final @Nullable WorkloadServer server;
    private final boolean remote;
    private final @Nullable PlanRuns plan;
    private final ScratchFolder scratch;

    /** With {@code targeted}, the user has named echo servers that run elsewhere. */
    public HttpLoadGenerator(Run run, Scenario scenario, boolean targeted, RemoteEngines remotes, boolean dashboard)
            throws IOException {
        check(scenario, targeted, remotes);
        this.run = run;
        this.scenario = scenario;
        this.dashboard = dashboard;
        remote = !remotes.addresses().isEmpty();
        boolean byJmeter = remote || scenario.load() instanceof LoadKind.ClosedLoop;
        if (dashboard && !byJmeter) {
            throw new BadInputException(
                    "--dashboard is built from JMeter's results, and pgduel sends a fixed rate itself. Leave out --dashboard or --rate.");
        }
        server = scenario.connections() == 0 ? null : new WorkloadServer(run, scenario);
        plan = byJmeter ? new PlanRuns(run, scenario, remotes, server == null ? null : server.server()) : null;
        scratch = new ScratchFolder();
        if (targeted) {
            run.warn(
                    Warning.Kind.SAME_JVM,
                    "A --target is the same JVM in every round, and one JVM differs from the next, so its figures have no intervals and no verdicts. Its warm-up is judged by its rate alone, and its CPU and memory are not known.");
        }
    }

    /** The contenders of a default run. */
    public static List<ContenderSpec> usualContenders() {
        return Stream.of("pgjdbc-mvc=pgjdbc,stack=mvc", "pgjdbc", "r2dbc", "vertx", Manifest.NO_DATABASE)
                .map(ContenderSpec::parse)
                .toList();
    }

    /** Returns the defaults, which depend on whether the echo servers and JMeter's engines run elsewhere. */
    public static Scenario.Defaults defaults(boolean targeted, boolean remote) {
        return new Scenario.Defaults(
                new Scenario.RoundTiming(remote ? REMOTE_TURN : TURN, remote ? 2 : 12, Duration.ofMinutes(3)),
                new Scenario.RoundTiming(
                        Duration.ofMillis(remote ? 5_000 : 500), remote ? 2 : 20, Duration.ofMinutes(3)),
                new Scenario.RoundTiming(remote ? REMOTE_TURN : LONG_TURN, 1, Duration.ZERO),
                Verdict.LEAST_SAMPLES,
                remote ? REMOTE_TURN : SHORTEST_TURN,
                Scenario.THREADS,
                List.of(5, 50),
                targeted ? Cores.SHARED : Cores.SPLIT,
                Duration.ofMinutes(10));
    }

    private static void check(Scenario scenario, boolean targeted, RemoteEngines remotes) {
        if (scenario.routes().size() > 1) {
            throw new BadInputException(
                    "An echo server has one pool, and one way to its database. Give pgduel http one --pool and one --delay.");
        }
        if (targeted && !((SqlWorkload) scenario.workload()).is(BuiltInWorkload.ECHO)) {
            throw new BadInputException(
                    "A --target chooses its own workload. Give --workload or --script to pgduel serve.");
        }
        if (scenario.load().target().isPresent()) {
            throw new BadInputException(
                    "pgduel http holds no p99 to a target. Give --rate alone, or give --p99 to pgduel jmh.");
        }
        if (targeted && scenario.stop() instanceof StopRule.Precision) {
            throw new BadInputException("A --target has no intervals for --precision to narrow. Give --rounds.");
        }
        if (targeted
                && (scenario.server().database() != null
                        || !Objects.equals(scenario.routes().get(0).delayMicros(), 0L)
                        || !scenario.drivers().isEmpty())) {
            throw new BadInputException(
                    "A --target chooses its own driver and database. Leave out --contender, --db and --delay, and label it as --target LABEL=URL.");
        }
        if (!targeted && !remotes.areLocal()) {
            throw new BadInputException(
                    "Engines on other machines cannot reach a server on this one's loopback. Start it with pgduel serve --bind, and give --target.");
        }
    }

    /** A run of the plan has one thread count, and takes over a second to start. */
    @Override
    public int blocksInSeries() {
        return 4;
    }

    @Override
    public List<Turn> play(Schedule.Series series, Map<String, ContenderJvm> jvms) throws IOException {
        if (plan == null) {
            return LoadGenerator.super.play(series, jvms);
        }
        List<HttpJvm> order = series.contenders().stream()
                .map(label -> (HttpJvm) requireNonNull(jvms.get(label)))
                .toList();
        if (series.turn().point().rate() == null) {
            return plan.play(order, series.turn(), true);
        }
        // The backlog that one server leaves at a fixed rate must not land on the next.
        List<Turn> turns = new ArrayList<>();
        for (HttpJvm jvm : order) {
            turns.addAll(plan.play(List.of(jvm), series.turn(), true));
        }
        return turns;
    }

    @Override
    public void afterPriming(Map<String, ContenderJvm> jvms) throws IOException {
        if (plan != null) {
            plan.warm(jvms.values().stream().map(HttpJvm.class::cast).toList());
        }
    }

    /** JMeter's requests, on connections that rest between turns, take paths that pgduel's own have not. */
    @Override
    public List<Turn> rehearse(List<ContenderJvm> jvms, Point point) throws IOException {
        List<HttpJvm> order = Collections.nCopies(REHEARSED_TURNS, jvms).stream()
                .flatMap(List::stream)
                .map(HttpJvm.class::cast)
                .toList();
        return plan == null || remote
                ? List.of()
                : plan.play(order, new TurnPlan(point, Duration.ZERO, TURN, Turn.Kind.SHORT, 0), false);
    }

    /** Returns the place for an echo server's log, which is normally the given one in the run. */
    Path logFile(Path inRun) throws IOException {
        return server == null ? inRun : server.server().logFile(inRun);
    }

    /** The workload for one server, or null for the echo. Each draws its own values, so that none repeats another's keys. */
    @Nullable
    Path workloadFile(long seed) throws IOException {
        return server == null || server.choice().is(BuiltInWorkload.ECHO)
                ? null
                : WorkloadFile.write(Files.createTempFile(scratch.path(), "workload", ""), server.workload(), seed);
    }

    @Override
    public Duration longTurn() {
        return LONG_TURN;
    }

    @Override
    public Duration timeOf(TurnPlan turn) {
        return plan == null
                ? LoadGenerator.super.timeOf(turn)
                : turn.length()
                        .plus(
                                turn.isShort()
                                        ? turn.length().dividedBy(2)
                                        : turn.ramp().plusMillis(400));
    }

    /** The server's own libraries come first on the class path, so its Netty and Reactor are the ones that run. */
    @Override
    public List<Path> jars(Contender contender) throws IOException {
        try (Stream<Path> own = Files.list(Distribution.file("echo-server-lib"))) {
            return contender instanceof TargetContender
                    ? List.of()
                    : DriverContender.firstOfEach(Stream.concat(own.sorted(), contender.jars().stream()));
        }
    }

    @Override
    public List<Long> helperPids() {
        return plan == null ? List.of() : List.of(plan.pid());
    }

    @Override
    public Optional<RunServer> server() {
        return sql().map(WorkloadServer::server);
    }

    @Override
    public Optional<WorkloadServer> sql() {
        return Optional.ofNullable(server);
    }

    @Override
    public ContenderJvm start(Contender contender, int round, Cores placement) throws IOException {
        return new HttpJvm(run, scenario, this, contender, round, placement);
    }

    PlanRuns plan() {
        return requireNonNull(plan);
    }

    boolean usesJmeter() {
        return plan != null;
    }

    boolean hasRemoteEngines() {
        return remote;
    }

    @Override
    public void finish() throws IOException {
        if (dashboard) {
            plan().buildDashboard();
        }
    }

    @Override
    public void close() {
        if (plan != null) {
            plan.close();
        }
        scratch.close();
        if (server != null) {
            server.close();
        }
    }
}
