package dev.pgduel.runner.http;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.harness.workload.WorkloadFile;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.rounds.Rig;
import dev.pgduel.runner.rounds.Schedule;
import dev.pgduel.runner.rounds.Warmup;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.BuiltInWorkload;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.WorkloadServer;
import dev.pgduel.testbed.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each contender an echo server, and loads them in turn from one JMeter. */
public final class HttpRig implements Rig {
    /** JMeter's own compiler needs about this long, with a core to itself. */
    private static final Duration JMETER_WARMUP = Duration.ofSeconds(18);

    private static final Duration TURN = Duration.ofMillis(100);
    private static final Duration SHORTEST_TURN = Duration.ofMillis(50);
    private static final Duration LONG_TURN = Duration.ofMillis(600);

    /** The turns of remote engines must be long beside the differences of their clocks. */
    private static final Duration REMOTE_TURN = Duration.ofSeconds(2);

    private static final int REHEARSED_TURNS = 5;
    private static final int MOST_REHEARSALS = 6;
    private static final double QUIET_REHEARSAL = 0.25;

    private final Run run;
    private final Scenario scenario;
    private final boolean dashboard;
    private final @Nullable WorkloadServer server;
    private final Jmeter jmeter;
    private final JtlArchive archive;
    private final PlanRuns plan;
    private final ScratchFolder scratch;
    private boolean jmeterIsWarm;

    /** With {@code targeted}, the user has named echo servers that run elsewhere. */
    public HttpRig(Run run, Scenario scenario, boolean targeted, RemoteEngines remotes, boolean dashboard)
            throws IOException {
        check(scenario, targeted, remotes);
        this.run = run;
        this.scenario = scenario;
        this.dashboard = dashboard;
        archive = new JtlArchive(run.folder(), scenario);
        server = scenario.connections() == 0 ? null : new WorkloadServer(run, scenario);
        jmeter = new Jmeter(run, scenario, remotes);
        scratch = new ScratchFolder();
        plan = new PlanRuns(run, jmeter, archive, server);
        jmeterIsWarm = scenario.quick() || scenario.pace().maxWarmup().compareTo(JMETER_WARMUP) < 0;
        if (targeted) {
            run.warn(
                    Warning.Kind.SAME_JVM,
                    "A --target is the same JVM in every round, so the intervals leave out how one JVM"
                            + " differs from the next. Its warm-up is judged by its rate alone, and its CPU and memory are not known.");
        }
    }

    /** The defaults, with any echo servers that run elsewhere in place of the built-in contenders. */
    public static Scenario.Defaults defaults(List<ContenderSpec> targets, boolean remote) {
        return new Scenario.Defaults(
                targets.isEmpty()
                        ? Stream.of("pgjdbc-mvc=pgjdbc,stack=mvc", "pgjdbc", "r2dbc", "vertx", Manifest.NO_DATABASE)
                                .map(ContenderSpec::parse)
                                .toList()
                        : targets,
                new Scenario.Pace(remote ? REMOTE_TURN : TURN, remote ? 2 : 12, Duration.ofMinutes(3)),
                new Scenario.Pace(remote ? REMOTE_TURN : LONG_TURN, 1, Duration.ZERO),
                remote ? REMOTE_TURN : SHORTEST_TURN,
                List.of(5, 50),
                targets.isEmpty() ? Cores.SPLIT : Cores.SHARED);
    }

    private static void check(Scenario scenario, boolean targeted, RemoteEngines remotes) {
        if (scenario.routes().size() > 1) {
            throw new BadInputException(
                    "An echo server has one pool, and one way to its database. Give pgduel http one --pool and one --delay.");
        }
        if (targeted && !scenario.workload().is(BuiltInWorkload.ECHO)) {
            throw new BadInputException(
                    "A --target chooses its own workload. Give --workload or --script to pgduel serve.");
        }
        if (scenario.load().target().isPresent()) {
            throw new BadInputException(
                    "JMeter times a request from when it is sent, not from when it was due, so it cannot hold a p99 to a target. Give --rate, or give --p99 to pgduel jmh.");
        }
        if (targeted
                && (scenario.server().database() != null
                        || !Objects.equals(scenario.routes().get(0).delayMicros(), 0L)
                        || scenario.contenders().get(0).kind() != Contender.Kind.TARGET)) {
            throw new BadInputException(
                    "A --target chooses its own driver and database. Leave out --contender, --db and --delay, and label it as --target LABEL=URL.");
        }
        if (!targeted && !remotes.areLocal()) {
            throw new BadInputException(
                    "Engines on other machines cannot reach a server on this one's loopback. Start it with pgduel serve --bind, and give --target.");
        }
    }

    @Override
    public Warmup.Rules warmup() {
        return new Warmup.Rules(
                new Warmup.Priming(
                        Duration.ofMillis(200),
                        Duration.ofMillis(800),
                        Duration.ofMillis(550),
                        0.25,
                        Integer.MAX_VALUE,
                        25_000),
                Duration.ofMillis(500),
                2,
                0.10);
    }

    /** One run of the plan lasts through all the short turns of a thread count. */
    @Override
    public int summedTurns() {
        return Integer.MAX_VALUE;
    }

    @Override
    public List<Turn> play(Schedule.Series series, Map<String, ContenderJvm> jvms) throws IOException {
        List<HttpJvm> order = series.contenders().stream()
                .map(label -> (HttpJvm) requireNonNull(jvms.get(label)))
                .toList();
        if (series.point().rate() == null) {
            return plan.play(order, series.point(), series.length(), series.kind() == Turn.Kind.SHORT, true);
        }
        // The backlog that one server leaves at a fixed rate must not land on the next.
        List<Turn> turns = new ArrayList<>();
        for (HttpJvm jvm : order) {
            turns.addAll(plan.play(List.of(jvm), series.point(), series.length(), false, true));
        }
        return turns;
    }

    /** Warms JMeter on the first round's servers, with all of them alike. Few threads leave its compiler room. */
    @Override
    public void afterPriming(Map<String, ContenderJvm> jvms) throws IOException {
        List<HttpJvm> all = jvms.values().stream().map(HttpJvm.class::cast).toList();
        for (int pass = 0; !jmeterIsWarm && pass < 3; pass++) {
            plan.play(all, Point.ofThreads(pass == 1 ? 20 : 2), JMETER_WARMUP.dividedBy(4L * all.size()), true, false);
        }
        jmeterIsWarm = true;
    }

    /** Turns with rests between them, on connections that stay open, take paths that the warm-up has not. So they are rehearsed until nothing more is compiled. */
    @Override
    public void afterSettling(Map<String, ContenderJvm> jvms, List<Point> points) throws IOException {
        List<HttpJvm> order = Collections.nCopies(REHEARSED_TURNS, jvms.values()).stream()
                .flatMap(Collection::stream)
                .map(HttpJvm.class::cast)
                .toList();
        Point busiest = points.get(points.size() - 1).withRate(null);
        for (int pass = 0;
                pass < MOST_REHEARSALS && !scenario.pace().maxWarmup().isZero();
                pass++) {
            if (plan.play(order, busiest, TURN, true, false).stream()
                    .allMatch(turn ->
                            turn.jvm() == null || turn.jvm().jitMillis() * 1e6 <= QUIET_REHEARSAL * turn.nanos())) {
                return;
            }
        }
    }

    /** The workload for one server, or null for the echo. Each draws its own values, so that none repeats another's keys. */
    @Nullable
    Path workloadFile(long seed) throws IOException {
        return server == null || scenario.workload().is(BuiltInWorkload.ECHO)
                ? null
                : WorkloadFile.write(Files.createTempFile(scratch.path(), "workload", ""), server.workload(), seed);
    }

    @Override
    public Duration longTurn() {
        return LONG_TURN;
    }

    @Override
    public Duration turnOverhead(Duration length) {
        return length.compareTo(LONG_TURN) < 0 ? length.dividedBy(2) : Duration.ofMillis(600);
    }

    /** The server's own libraries come first on the class path, so its Netty and Reactor are the ones that run. */
    @Override
    public List<Path> jars(Contender contender) throws IOException {
        try (Stream<Path> own = Files.list(Distribution.file("echo-server-lib"))) {
            return contender.kind() == Contender.Kind.TARGET
                    ? List.of()
                    : Contender.firstOfEach(Stream.concat(own.sorted(), contender.jars().stream()));
        }
    }

    @Override
    public List<Long> helperPids() {
        return List.of(jmeter.pid());
    }

    @Override
    public Optional<WorkloadServer> server() {
        return Optional.ofNullable(server);
    }

    @Override
    public ContenderJvm start(Contender contender, int round, Cores placement) throws IOException {
        return new HttpJvm(run, scenario, this, contender, round, placement);
    }

    PlanRuns plan() {
        return plan;
    }

    @Override
    public void finish() throws IOException {
        jmeter.close();
        if (dashboard) {
            archive.buildDashboard();
        }
    }

    @Override
    public void close() {
        jmeter.close();
        scratch.close();
        if (server != null) {
            server.close();
        }
    }
}
