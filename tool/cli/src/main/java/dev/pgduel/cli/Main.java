package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.cli.options.Parser;
import dev.pgduel.runner.process.Distribution;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code pgduel} command. */
@Command(
        name = "pgduel",
        description =
                "Tells you which PostgreSQL driver for the JVM is fastest for cheap queries, and how sure that is.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 110,
        footer =
                "%nExample: pgduel jmh --quick%nExit status: 0 done, 1 a gate failed, 2 bad input or an undecided gate, 3 the run failed.",
        subcommands = {
            RunCommand.Jmh.class,
            ImportCommand.class,
            HttpCommand.class,
            AppCommand.class,
            ExplainCommand.class,
            FaultsCommand.class,
            SustainCommand.class,
            PgbenchCommand.class,
            FsyncCommand.class,
            ServeCommand.class,
            ReportCommand.class,
            DiffCommand.class,
            CompletionCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        if (System.getenv("PGDUEL_DEBUG") == null) {
            // Drivers run in this JVM too, and log with stack traces what pgduel then reports in one message.
            LogManager.getLogManager().reset();
        }
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    /** Runs a command, and returns its exit status. */
    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        // Libraries format numbers and fold case by the default locale, which must change no figure and no statement.
        Locale.setDefault(Locale.ROOT);
        try {
            CommandLine parser = Parser.of(Main.class)
                    .setOut(out)
                    .setErr(err)
                    .setParameterExceptionHandler((failure, given) -> Failures.misused(failure))
                    .setExecutionExceptionHandler((failure, command, parsed) -> Failures.failed(failure, err))
                    .setExitCodeExceptionMapper(failure -> failure instanceof CommandLine.ParameterException
                            ? ExitStatus.BAD_INPUT
                            : ExitStatus.RUN_FAILED);
            HelpOptions.layOut(parser);
            return parser.execute(arguments);
        } catch (RuntimeException | Error e) {
            return Failures.failed(e, err);
        }
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"pgduel " + Distribution.version()};
        }
    }
}
