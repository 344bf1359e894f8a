package dev.pgduel.runner.jmh;

import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.jmh.TurnBenchmark;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.process.ForkedJvm;
import dev.pgduel.runner.process.JvmArguments;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.rounds.LoadGenerator;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.RunServer;
import dev.pgduel.runner.server.WorkloadServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Gives each contender a JMH fork on the one server. */
public final class JmhLoadGenerator implements LoadGenerator {

    /**
     * Inlined, the load loop would have a driver compiled again for each of its own methods, and again whenever one of
     * its rare branches was first taken.
     */
    private static final String HARNESS_APART =
            "-XX:CompileCommand=quiet -XX:CompileCommand=dontinline,dev.pgduel.harness.load.*::*";

    private static final Duration LONG_TURN = Duration.ofMillis(400);

    private final Run run;
    private final Scenario scenario;
    private final WorkloadServer server;

    public JmhLoadGenerator(Run run, Scenario scenario) {
        this.run = run;
        this.scenario = scenario;
        if (scenario.contenders().stream().anyMatch(Contender::isCeiling)) {
            throw new BadInputException("The contender none has no driver to measure. It belongs to pgduel http.");
        }
        server = new WorkloadServer(run, scenario);
    }

    /** The contenders of a default run. */
    public static List<ContenderSpec> usualContenders() {
        return Distribution.catalog().defaults().stream()
                .map(builtIn -> ContenderSpec.parse(builtIn.name()))
                .toList();
    }

    public static Scenario.Defaults defaults() {
        return new Scenario.Defaults(
                new Scenario.RoundTiming(Duration.ofMillis(50), 8, Duration.ofSeconds(60)),
                new Scenario.RoundTiming(Duration.ofMillis(500), 30, Duration.ofSeconds(60)),
                new Scenario.RoundTiming(Duration.ofMillis(200), 1, Duration.ZERO),
                5,
                Duration.ofMillis(10),
                Scenario.THREADS,
                Scenario.THREADS,
                Cores.SPLIT,
                Duration.ofMinutes(10));
    }

    @Override
    public Optional<RunServer> server() {
        return Optional.of(server.server());
    }

    @Override
    public Optional<WorkloadServer> sql() {
        return Optional.of(server);
    }

    @Override
    public Duration longTurn() {
        return LONG_TURN;
    }

    @Override
    public ContenderJvm start(Contender contender, int round, Cores placement) throws IOException {
        // Each JVM draws its own values, so that one that writes never repeats another's keys.
        long seed = Seeds.of(scenario.seed(), round, placement, contender.label());
        return new JmhJvm(
                scenario,
                server,
                (DriverContender) contender,
                round,
                seed,
                fork(contender, placement, run.folder().raw(scenario.roundFolder(round, placement))));
    }

    /** Starts JMH's own runner, with one fork under it. */
    private ForkedJvm fork(Contender contender, Cores placement, Path raw) throws IOException {
        String name = scenario.fileName(contender);
        Path log = server.server().logFile(raw.resolve(name + ".log"));
        ProcessBuilder command = scenario.jdk()
                .command(List.of(
                        // The runner only waits, so it is kept small.
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Djmh.ignoreLock=true",
                        "-Djmh.blackhole.autoDetect=false",
                        "-Djava.io.tmpdir=" + log.getParent(),
                        "-cp",
                        Distribution.file("benchmarks.jar").toString(),
                        "org.openjdk.jmh.Main",
                        TurnBenchmark.class.getSimpleName(),
                        "-foe",
                        "true",
                        "-rf",
                        "json",
                        "-rff",
                        raw.resolve(name + ".json").toString(),
                        "-jvmArgs",
                        jvmArguments(contender, placement) + " " + HARNESS_APART));
        return new ForkedJvm(
                contender.label(), command, server.access().database().password(), log, run.abort());
    }

    /** JMH splits these at spaces and writes them into its results, so the user's own reach the fork in a file that does not outlast the run. */
    private String jvmArguments(Contender contender, Cores placement) throws IOException {
        List<String> arguments = contender.jvmArguments(scenario.jvmArguments(placement));
        if (contender.ownJvmArguments().isEmpty()) {
            return String.join(" ", arguments);
        }
        return "@"
                + Files.writeString(
                        Files.createTempFile(server.server().scratch(), "jvm", ".args"),
                        JvmArguments.asFile(arguments));
    }

    @Override
    public List<Evidence.Reference> references(int round, Cores placement) throws IOException {
        return PgbenchReference.measure(scenario, server, round, placement);
    }

    @Override
    public void close() {
        server.close();
    }
}
