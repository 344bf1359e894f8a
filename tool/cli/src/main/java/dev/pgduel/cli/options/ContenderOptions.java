package dev.pgduel.cli.options;

import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.Lineup;
import dev.pgduel.runner.scenario.ServerChoice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that measure several contenders. */
public final class ContenderOptions {
    @Option(
            names = "--contender",
            paramLabel = "[LABEL=]NAME[@VERSION][,OPTION=VALUE...]",
            description =
                    "A driver with its pool and settings, such as vertx or old=pgjdbc@42.2.20. Give it once for each. docs/contenders.md lists the names. ")
    private List<ContenderSpec> contenders = new ArrayList<>();

    @Mixin
    public final ClientOptions client = new ClientOptions();

    @Mixin
    private final SeedOption seed = new SeedOption();

    /** The contenders that can run on this JDK. They are the ones that are stored. */
    public Lineup lineup(
            List<ContenderSpec> usual, @Nullable String baseline, Jdk jdk, ServerChoice server, Resolution resolution) {
        Lineup lineup =
                Lineup.ofDrivers(areNamed() ? contenders : usual, areNamed(), baseline, jdk, server, resolution::warn);
        resolution.store(
                "--contender",
                lineup.drivers().stream().map(DriverContender::spec).toList());
        return lineup;
    }

    boolean areNamed() {
        return !contenders.isEmpty();
    }

    public long seed(Resolution resolution) {
        return seed.resolve(resolution);
    }
}
