package dev.pgduel.cli;

import dev.pgduel.cli.options.Resolution;
import dev.pgduel.cli.options.ServiceOptions;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.service.ServiceLoadGenerator;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code pgduel app}. */
@Command(
        name = "app",
        description = {
            "Measures your own service from its jar: its pool, its cores, and what a change costs.",
            "It runs against a private PostgreSQL that --setup fills, and keeps its own pool unless --pool is given."
        },
        footer = "%nExample: pgduel app --contender app.jar --setup @dump.sql --requests app.http")
final class AppCommand extends RunCommand {
    @Mixin
    private final ServiceOptions service = new ServiceOptions();

    @Override
    Run.Job resolve(Resolution resolution) {
        return rounds(
                service,
                RunKind.APP,
                (run, scenario) -> new ServiceLoadGenerator(run, scenario, service.allowedHosts()),
                resolution);
    }

    @Override
    Scenario.Defaults defaults() {
        return ServiceLoadGenerator.defaults();
    }

    @Override
    Map<String, String> defaultsInHelp() {
        return with(
                with(super.defaultsInHelp(), "--pool", "the service's own"),
                "--delay",
                "0, or 1ms when it sizes a pool on a private server");
    }

    @Override
    boolean countsRequests() {
        return true;
    }

    @Override
    boolean holdsSecrets(String option) {
        return option.matches("--property|--contender|--data");
    }
}
