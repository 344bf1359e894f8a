package dev.pgduel.cli;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.cli.options.DriverOptions;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.http.HttpLoadGenerator;
import dev.pgduel.runner.http.RemoteEngines;
import dev.pgduel.runner.rounds.LoadGenerator;
import dev.pgduel.runner.run.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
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

    private static final Pattern TARGET =
            Pattern.compile("(?:([^=]+)=)?http://([\\w.-]+|\\[[0-9a-fA-F:]+])(?::(\\d{1,5}))?/?");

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

    private static ContenderSpec target(String text) {
        Matcher target = TARGET.matcher(text.strip());
        if (!target.matches()) {
            throw new BadInputException(
                    "Give --target an echo server's address, as in http://host:8080 or LABEL=http://host:8080.");
        }
        String port = requireNonNullElse(target.group(3), "80");
        return new ContenderSpec(
                requireNonNullElse(target.group(1), target.group(2) + ":" + port),
                Manifest.TARGET,
                null,
                Map.of("host", target.group(2), "port", port));
    }

    @Override
    Run.Job resolve(CommandSpec command, List<Warning> warnings) {
        Path keys = requireNonNullElse(keystore, Path.of("rmi_keystore.jks"));
        LoadGenerator.Opener loadGenerator = (run, scenario) ->
                new HttpLoadGenerator(run, scenario, !targets.isEmpty(), RemoteEngines.reach(engines, keys), dashboard);
        return rounds(
                drivers,
                RunKind.HTTP,
                HttpLoadGenerator.defaults(
                        targets.stream().map(HttpCommand::target).toList(), !engines.isEmpty()),
                loadGenerator,
                warnings);
    }
}
