package dev.pgduel.cli;

import dev.pgduel.cli.options.ScenarioOptions;
import dev.pgduel.engine.jmh.JmhRig;
import dev.pgduel.engine.rounds.Clock;
import dev.pgduel.engine.rounds.Rig;
import dev.pgduel.engine.rounds.RunOfRounds;
import dev.pgduel.engine.run.Run;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.Warning;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;

/** What the commands that play rounds have in common. */
abstract class RunCommand extends StoringCommand {
    @Mixin
    private final ScenarioOptions options = new ScenarioOptions();

    @Override
    Run.Job resolve(CommandSpec command, List<Warning> warnings) {
        return rounds(
                this instanceof Explain ? RunKind.EXPLAIN : RunKind.JMH, JmhRig.defaults(), JmhRig::new, warnings);
    }

    Run.Job rounds(RunKind kind, Scenario.Defaults defaults, Rig.Opener rig, List<Warning> warnings) {
        return new RunOfRounds(
                options.resolve(kind, defaults, warnings),
                rig,
                new Progress(this::say, System::nanoTime),
                Clock.SYSTEM);
    }

    /** {@code pgduel jmh}. */
    @Command(
            name = "jmh",
            description = "Compares the drivers alone, each in its own JMH fork.",
            footer = "%nExample: pgduel jmh --contender pgjdbc --contender vertx --threads 10,50 --rounds 5")
    static final class Jmh extends RunCommand {}

    /** {@code pgduel explain}, which stops before the first round. */
    @Command(
            name = "explain",
            description = "Shows what each contender says to the server for one call. It times nothing.",
            footer =
                    "%nExample: pgduel explain --contender vertx --contender uncached=vertx,cachePreparedStatements=false")
    static final class Explain extends RunCommand {}
}
