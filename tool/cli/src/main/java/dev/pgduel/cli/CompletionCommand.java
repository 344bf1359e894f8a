package dev.pgduel.cli;

import dev.pgduel.cli.options.Parser;
import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.scenario.DriverContender;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** {@code pgduel completion}. */
@Command(
        name = "completion",
        description = "Prints a script that completes commands, options and contenders in bash and zsh.",
        footer = "%nExample: eval \"$(pgduel completion)\"")
final class CompletionCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        CommandLine pgduel = Parser.of(Main.class);
        for (CommandLine command : pgduel.getSubcommands().values()) {
            for (OptionSpec option : List.copyOf(command.getCommandSpec().options())) {
                choices(option)
                        .ifPresent(choices -> command.getCommandSpec()
                                .remove(option)
                                .addOption(option.toBuilder()
                                        .completionCandidates(choices)
                                        .build()));
            }
        }
        spec.commandLine().getOut().append(AutoComplete.bash("pgduel", pgduel)).flush();
        return ExitStatus.DONE;
    }

    private static Optional<List<String>> choices(OptionSpec option) {
        if (option.auxiliaryTypes()[0].isEnum()) {
            return Optional.of(Parser.choices(option.auxiliaryTypes()[0]));
        }
        return option.longestName().matches("--contender|--baseline")
                ? Optional.of(Stream.concat(
                                Distribution.catalog().all().stream().map(BuiltIn::name),
                                Stream.of(DriverContender.OWN_NAME))
                        .toList())
                : Optional.empty();
    }
}
