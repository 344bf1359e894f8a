package dev.pgduel.cli;

import dev.pgduel.engine.rounds.Clock;
import dev.pgduel.engine.jmh.JmhRig;
import java.util.List;
import dev.pgduel.cli.options.MeasuringOptions;
import dev.pgduel.cli.options.Parser;
import dev.pgduel.engine.run.Run;
import dev.pgduel.format.RunKind;
import dev.pgduel.engine.rounds.RunOfRounds;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.cli.options.ScenarioOptions;
import dev.pgduel.cli.options.ServerOptions;
import java.util.Set;
import dev.pgduel.format.Warning;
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
    private final ServerOptions server = new ServerOptions();

    /** A scenario is written for measuring, and this command takes only its part about what runs. */
    @Override
    Set<String> optionsPassedOver() {
        return Parser.of(RunCommand.Jmh.class).getCommandSpec().optionsMap().keySet();
    }

    @Override
    Run.Job resolve(CommandSpec command, List<Warning> warnings) {
        Scenario scenario = options.resolve(RunKind.EXPLAIN, JmhRig.defaults(), new MeasuringOptions(), server, warnings);
        return new RunOfRounds(scenario, JmhRig::new, new Progress(this::say, System::nanoTime), Clock.SYSTEM);
    }
}
