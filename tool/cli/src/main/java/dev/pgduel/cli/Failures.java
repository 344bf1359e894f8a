package dev.pgduel.cli;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.results.text.Printable;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.testbed.TestbedException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Turns every failure into one message and an exit status. */
final class Failures {
    private Failures() {}

    static int misused(ParameterException failure) {
        CommandSpec command = failure.getCommandLine().getCommandSpec();
        PrintWriter err = failure.getCommandLine().getErr();
        err.println(printable(String.valueOf(
                failure instanceof CommandLine.UnmatchedArgumentException stray
                                && !stray.getUnmatched().isEmpty()
                        ? unknown(stray.getUnmatched().get(0), command)
                        : failure.getMessage())));
        err.println("See " + command.qualifiedName() + " --help.");
        return ExitStatus.BAD_INPUT;
    }

    /** picocli's own suggestions for an option go by its first two letters alone. */
    private static @Nullable String unknown(String word, CommandSpec command) {
        if (word.startsWith("-")) {
            return BadInputException.unknown(
                            "option",
                            word.split("=", 2)[0],
                            command.options().stream()
                                    .map(OptionSpec::longestName)
                                    .toList())
                    .getMessage();
        }
        return command.subcommands().isEmpty()
                ? "\"" + word
                        + "\" belongs to no option. Write a list with commas and no spaces, and quote a value that holds spaces."
                : BadInputException.unknown(
                                "command", word, command.subcommands().keySet())
                        .getMessage();
    }

    static int failed(Throwable failure, PrintWriter err) {
        boolean badInput = failure instanceof BadInputException || failure instanceof UnusableFileException;
        boolean fullDisk = UnusableFileException.isFullDisk(failure);
        boolean expected = badInput
                || failure instanceof RunException
                || failure instanceof TestbedException
                || failure instanceof DatabaseException;
        err.println(printable(
                expected
                        ? String.valueOf(failure.getMessage())
                        : fullDisk
                                ? "The disk is full. Free some space, or give --out a folder on another disk."
                                : failure instanceof OutOfMemoryError
                                        ? "pgduel ran out of memory. Give it more, as in JAVA_OPTS=-Xmx2g, or name fewer files."
                                        : "pgduel met a fault of its own: " + failure
                                                + ". Please report it, with the output of PGDUEL_DEBUG=1."));
        if (System.getenv("PGDUEL_DEBUG") != null) {
            failure.printStackTrace(err);
        }
        return badInput && !fullDisk ? ExitStatus.BAD_INPUT : ExitStatus.RUN_FAILED;
    }

    /** A message may quote the user's own text, or a server's. */
    static String printable(String message) {
        return Passwords.hide(message).lines().map(Printable::oneLine).collect(joining("\n"));
    }
}
