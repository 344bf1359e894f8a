package dev.pgduel.cli.jmh;

import dev.pgduel.api.Password;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.cli.Home;
import dev.pgduel.cli.run.Fork;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.scenario.Jdk;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.jmh.TurnBenchmark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Starts JMH's own runner, with one fork under it. */
final class JmhRunner {
    private JmhRunner() {}

    static Fork start(Rig.Context context, Contender contender, Password password, int round, int turns)
            throws IOException {
        Scenario scenario = context.scenario();
        Path raw = context.folder().raw("round-" + round);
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
                        Home.file("benchmarks.jar").toString(),
                        "org.openjdk.jmh.Main",
                        TurnBenchmark.class.getSimpleName(),
                        "-i",
                        Integer.toString(turns),
                        "-foe",
                        "true",
                        "-rf",
                        "json",
                        "-rff",
                        name + ".json",
                        "-jvmArgs",
                        String.join(" ", Jdk.MEASURED_ARGUMENTS)));
        return new Fork(contender.label(), command, password, raw.resolve(name + ".log"), context.abort());
    }
}
