package dev.pgduel.engine.jmh;

import dev.pgduel.api.BadInputException;
import dev.pgduel.engine.process.Distribution;
import dev.pgduel.engine.process.ForkedJvm;
import dev.pgduel.engine.rounds.ContenderJvm;
import dev.pgduel.engine.rounds.Rig;
import dev.pgduel.engine.rounds.Warmup;
import dev.pgduel.engine.run.Run;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Evidence;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.jmh.TurnBenchmark;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Gives each contender a JMH fork on the one server. */
public final class JmhRig implements Rig {
    public static final Warmup.Rules WARMUP = new Warmup.Rules(Duration.ofMillis(150), 6, 0.08, 0.25);
    private static final Duration SHORTEST_TURN = Duration.ofMillis(200);

    private final Run run;
    private final Scenario scenario;
    private final WorkloadServer server;

    public JmhRig(Run run, Scenario scenario) {
        this.run = run;
        this.scenario = scenario;
        if (!scenario.contenders().stream().allMatch(Contender::hasDriver)) {
            throw new BadInputException("The contender none has no driver to measure. It belongs to pgduel http.");
        }
        server = new WorkloadServer(run, scenario);
    }

    public static Scenario.Defaults defaults() {
        return new Scenario.Defaults(
                Distribution.catalog().defaults().stream()
                        .map(builtIn -> ContenderSpec.parse(builtIn.name()))
                        .toList(),
                new Scenario.Pace(Duration.ofMillis(320), 4, Duration.ofSeconds(60)),
                new Scenario.Pace(SHORTEST_TURN, 1, Duration.ZERO),
                SHORTEST_TURN,
                List.of(5, 10, 20, 30, 40, 50));
    }

    @Override
    public Optional<WorkloadServer> server() {
        return Optional.of(server);
    }

    @Override
    public Warmup.Rules warmup() {
        return WARMUP;
    }

    @Override
    public Duration turnOverhead() {
        return Duration.ofMillis(50);
    }

    @Override
    public ContenderJvm start(Contender contender, int round) throws IOException {
        return new JmhJvm(scenario, server, contender, round, fork(contender, round));
    }

    /** Starts JMH's own runner, with one fork under it. */
    private ForkedJvm fork(Contender contender, int round) throws IOException {
        Path raw = run.folder().raw("round-" + round);
        String name = scenario.fileName(contender);
        ProcessBuilder command = scenario.jdk()
                .command(List.of(
                        // The runner only waits, so it is kept small.
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Djmh.ignoreLock=true",
                        "-Djmh.blackhole.autoDetect=false",
                        "-Djava.io.tmpdir=" + raw,
                        "-cp",
                        Distribution.file("benchmarks.jar").toString(),
                        "org.openjdk.jmh.Main",
                        TurnBenchmark.class.getSimpleName(),
                        "-foe",
                        "true",
                        "-rf",
                        "json",
                        "-rff",
                        name + ".json",
                        "-jvmArgs",
                        String.join(" ", contender.jvmArguments())));
        return new ForkedJvm(
                contender.label(),
                command,
                server.access().database().password(),
                raw.resolve(name + ".log"),
                run.abort());
    }

    @Override
    public List<Evidence.Reference> references(int round) throws IOException {
        return PgbenchReference.measure(run.folder(), scenario, server, round);
    }

    @Override
    public void close() {
        server.close();
    }
}
