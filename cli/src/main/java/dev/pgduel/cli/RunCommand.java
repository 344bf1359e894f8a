package dev.pgduel.cli;

import dev.pgduel.analysis.run.Warning;
import dev.pgduel.cli.run.Progress;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.run.RunOfRounds;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.scenario.ScenarioOptions;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;

/** What the commands that play rounds have in common. */
abstract class RunCommand extends StoringCommand {
    @Mixin
    final ScenarioOptions options = new ScenarioOptions();

    /** How this command measures. It is asked for once the scenario file has been read. */
    abstract Rig.Kind kind();

    @Override
    protected Job resolve(CommandSpec command, List<Warning> warnings) {
        Rig.Kind kind = kind();
        Scenario scenario = options.resolve(kind.defaults(), Home.catalog());
        warnings.addAll(scenario.warnings());
        return (folder, abort, say) -> new RunOfRounds(scenario, kind, folder, abort, new Progress(say)).run();
    }
}
