package dev.pgduel.engine.http;

import dev.pgduel.analysis.summary.RunSummary;
import dev.pgduel.api.BadInputException;
import dev.pgduel.engine.process.Distribution;
import dev.pgduel.engine.rounds.ContenderJvm;
import dev.pgduel.engine.rounds.Rig;
import dev.pgduel.engine.rounds.Warmup;
import dev.pgduel.engine.run.Run;
import dev.pgduel.engine.scenario.BuiltInWorkload;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Cores;
import dev.pgduel.format.Warning;
import dev.pgduel.harness.catalog.ContenderSpec;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each contender an echo server, and loads them in turn from one JMeter. */
public final class HttpRig implements Rig {
    /** JMeter's own compiler needs about this long at full load. */
    private static final Duration JMETER_WARMUP = Duration.ofSeconds(25);

    private static final Duration SHORTEST_TURN = Duration.ofSeconds(2);

    /** With its ramp-up, this fills three seconds: JMeter takes a duration in whole seconds. */
    private static final Duration TURN = Duration.ofMillis(2_500);

    private final Run run;
    private final Scenario scenario;
    private final boolean dashboard;
    private final @Nullable WorkloadServer server;
    private final Jmeter jmeter;
    private final JtlArchive archive;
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
        jmeterIsWarm = scenario.quick() || scenario.pace().maxWarmup().compareTo(JMETER_WARMUP) < 0;
        if (targeted) {
            run.warn(
                    Warning.Kind.SAME_JVM,
                    "A --target is the same JVM in every round, so the intervals leave out how one JVM"
                            + " differs from the next. Its warm-up is judged by its rate alone, and its CPU and memory are not known.");
        }
    }

    /** The defaults, with any echo servers that run elsewhere in place of the built-in contenders. */
    public static Scenario.Defaults defaults(List<ContenderSpec> targets) {
        return new Scenario.Defaults(
                targets.isEmpty()
                        ? Stream.of("pgjdbc-mvc=pgjdbc,stack=mvc", "pgjdbc", "r2dbc", "vertx", RunSummary.NO_DATABASE)
                                .map(ContenderSpec::parse)
                                .toList()
                        : targets,
                new Scenario.Pace(TURN, 2, Duration.ofMinutes(3)),
                new Scenario.Pace(TURN, 1, Duration.ZERO),
                SHORTEST_TURN,
                List.of(5, 50),
                Cores.SHARED);
    }

    private static void check(Scenario scenario, boolean targeted, RemoteEngines remotes) {
        if (scenario.routes().size() > 1) {
            throw new BadInputException(
                    "An echo server has one pool on one route to its database. Give pgduel http one --pool and one --delay.");
        }
        if (!scenario.workload().is(BuiltInWorkload.ECHO)) {
            throw new BadInputException("The echo server only echoes. Run other workloads with pgduel jmh.");
        }
        if (scenario.atFixedRates()) {
            throw new BadInputException(
                    "JMeter times a request from when it is sent, not from when it was due, so it cannot judge a fixed rate. Give --rate and --p99 to pgduel jmh.");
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
                        Integer.MAX_VALUE),
                Duration.ofMillis(1_500),
                2,
                0.10);
    }

    @Override
    public Duration longTurn() {
        return SHORTEST_TURN;
    }

    @Override
    public Duration turnOverhead(Duration length) {
        return Duration.ofMillis(700);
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

    /** JMeter, which is first warmed against whichever server asks. */
    Jmeter jmeter(InetSocketAddress against) throws IOException {
        for (int pass = 0; !jmeterIsWarm && pass < 5; pass++) {
            jmeter.run(against, 2, JMETER_WARMUP.dividedBy(5).minusSeconds(1));
        }
        jmeterIsWarm = true;
        return jmeter;
    }

    JtlArchive archive() {
        return archive;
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
        if (server != null) {
            server.close();
        }
    }
}
