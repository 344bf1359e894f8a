package dev.pgduel.cli;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.cli.options.DriverOptions;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.runner.http.HttpLoadGenerator;
import dev.pgduel.runner.http.RemoteEngines;
import dev.pgduel.runner.rounds.LoadGenerator;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.TargetContender;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pgduel http}. */
@Command(
        name = "http",
        description = {
            "Compares the drivers behind a Spring server, with JMeter making the load.",
            "A contender also takes stack=webflux (the default) or stack=mvc, and the contender none uses no database."
        },
        footer = "%nExample: pgduel http --contender mvc=pgjdbc,stack=mvc --contender vertx --threads 10,50")
final class HttpCommand extends RunCommand {

    @Option(
            names = "--target",
            paramLabel = "[LABEL=]URL",
            description = "An echo server that runs elsewhere, in place of --contender; repeat it for each.")
    private List<String> targets = new ArrayList<>();

    @Option(
            names = "--engines",
            paramLabel = "HOST:PORT",
            split = ",",
            description = "Remote JMeter engines that share the load.")
    private List<String> engines = new ArrayList<>();

    @Option(
            names = "--rmi-keystore",
            paramLabel = "FILE",
            description = "The keystore that the engines use too. Default: rmi_keystore.jks.")
    private @Nullable Path keystore;

    @Option(names = "--dashboard", description = "Also build JMeter's own dashboard, under raw/dashboard.")
    private boolean dashboard;

    @Mixin
    private final DriverOptions drivers = new DriverOptions();

    @Override
    Run.Job resolve(Resolution resolution) {
        Path keys = requireNonNullElse(keystore, Path.of("rmi_keystore.jks"));
        LoadGenerator.Opener loadGenerator = (run, scenario) ->
                new HttpLoadGenerator(run, scenario, !targets.isEmpty(), RemoteEngines.reach(engines, keys), dashboard);
        return rounds(
                drivers.subject(
                        HttpLoadGenerator.usualContenders(),
                        targets.stream().map(TargetContender::parse).toList()),
                RunKind.HTTP,
                loadGenerator,
                resolution);
    }

    @Override
    Scenario.Defaults defaults() {
        return HttpLoadGenerator.defaults(!targets.isEmpty(), !engines.isEmpty());
    }

    @Override
    Map<String, String> defaultsInHelp() {
        return with(super.defaultsInHelp(), "--contender", labels(HttpLoadGenerator.usualContenders()));
    }
}
