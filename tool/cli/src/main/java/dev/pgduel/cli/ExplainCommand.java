package dev.pgduel.cli;

import dev.pgduel.api.Options;
import dev.pgduel.cli.options.DriverOptions;
import dev.pgduel.cli.options.MeasuringOptions;
import dev.pgduel.cli.options.Parser;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.cli.options.ScenarioOptions;
import dev.pgduel.cli.options.ServerOptions;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.jmh.JmhLoadGenerator;
import dev.pgduel.runner.rounds.Clock;
import dev.pgduel.runner.rounds.RunOfRounds;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code pgduel explain}, which prepares a run as {@code pgduel jmh} does, and stops before the first round. */
@Command(
        name = "explain",
        description = "Shows what each contender says to the server for one call. It times nothing.",
        footer = "%nExample: pgduel explain --contender vertx --contender uncached=vertx,cachePreparedStatements=false")
final class ExplainCommand extends StoringCommand {
    @Mixin
    private final ScenarioOptions options = new ScenarioOptions();

    @Mixin
    private final DriverOptions drivers = new DriverOptions();

    @Mixin
    private final ServerOptions server = new ServerOptions();

    /** A scenario is written for measuring, and this command takes only its part about what runs. */
    @Override
    Set<String> optionsPassedOver() {
        return Parser.of(RunCommand.Jmh.class).getCommandSpec().optionsMap().keySet();
    }

    @Override
    Map<String, String> defaultsInHelp() {
        return Map.of(
                "--contender",
                RunCommand.labels(JmhLoadGenerator.usualContenders()),
                "--threads",
                Numbers.list(JmhLoadGenerator.defaults().threads()),
                "--pool",
                Integer.toString(Options.EQUAL_POOL));
    }

    @Override
    Run.Job resolve(Resolution resolution) {
        Scenario scenario = options.resolve(
                drivers.subject(JmhLoadGenerator.usualContenders()),
                RunKind.EXPLAIN,
                JmhLoadGenerator.defaults(),
                new MeasuringOptions(),
                server,
                resolution);
        return new RunOfRounds(
                scenario, JmhLoadGenerator::new, new Progress(this::say, System::nanoTime), Clock.SYSTEM);
    }
}
