package dev.pgduel.cli.options;

import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.scenario.Contender;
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
                    "A driver with its pool and settings, such as vertx or old=pgjdbc@42.2.20. Give it once for each. docs/library.md lists the names. Default: pgjdbc, r2dbc and Vert.x, or for sustain pgjdbc.")
    private List<ContenderSpec> contenders = new ArrayList<>();

    @Mixin
    public final ClientOptions client = new ClientOptions();

    @Mixin
    private final SeedOption seed = new SeedOption();

    /** The contenders that can run on this JDK. They are the ones that are stored. */
    public Lineup lineup(
            List<ContenderSpec> usual,
            @Nullable String baseline,
            Jdk jdk,
            ServerChoice server,
            List<Warning> warnings) {
        Lineup lineup = Lineup.of(
                contenders.isEmpty() ? usual : contenders, !contenders.isEmpty(), baseline, jdk, server, warnings);
        // A target is stored under its own option.
        contenders = lineup.contenders().stream()
                .filter(contender -> contender.kind() != Contender.Kind.TARGET)
                .map(Contender::spec)
                .toList();
        return lineup;
    }

    public long seed() {
        return seed.resolve();
    }
}
