package dev.pgduel.cli;

import dev.pgduel.cli.options.DriverOptions;
import dev.pgduel.cli.options.MeasuringOptions;
import dev.pgduel.cli.options.Parser;
import dev.pgduel.cli.options.ScenarioOptions;
import dev.pgduel.cli.options.ServerOptions;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.jmh.JmhLoadGenerator;
import dev.pgduel.runner.rounds.Clock;
import dev.pgduel.runner.rounds.RunOfRounds;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;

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
    Run.Job resolve(CommandSpec command, List<Warning> warnings) {
        Scenario scenario = options.resolve(
                drivers, RunKind.EXPLAIN, JmhLoadGenerator.defaults(), new MeasuringOptions(), server, warnings);
        return new RunOfRounds(
                scenario, JmhLoadGenerator::new, new Progress(this::say, System::nanoTime), Clock.SYSTEM);
    }
}
