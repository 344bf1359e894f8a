package dev.pgduel.cli;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.cli.options.ServerOptions;
import dev.pgduel.cli.options.WorkloadOptions;
import dev.pgduel.engine.process.Shell;
import dev.pgduel.engine.traffic.Imported;
import dev.pgduel.engine.traffic.LogImport;
import dev.pgduel.format.Json;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.format.text.Printable;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code pgduel import}. */
@Command(
        name = "import",
        description = "Turns a service's PostgreSQL log into a scenario for pgduel jmh.",
        footer = "%nExample: pgduel import postgresql.log --out shop")
final class ImportCommand implements Callable<Integer> {
    private static final int MOST_SHOWN = 10;

    /** How the outcome is printed. */
    enum Format {
        TEXT,
        JSON
    }

    @Parameters(
            paramLabel = "LOG",
            arity = "1..*",
            description = "A log with every statement: stderr, csvlog or jsonlog, plain or gzipped.")
    private List<Path> logs = new ArrayList<>();

    @Option(names = "--out", paramLabel = "DIR", required = true, description = "A new folder for the scenario.")
    private Path out = Path.of("");

    @Option(
            names = "--db",
            paramLabel = "URL",
            description = "A copy of the database. Every script is tried there, in a transaction that is rolled back.")
    private @Nullable String db;

    @Option(
            names = "--allow-writes",
            description = "Try the writes too, and repair them so that they can run for ever.")
    private boolean allowWrites;

    @Option(
            names = "--database",
            paramLabel = "NAME",
            description = "Take this database's statements. Default: those of the busiest.")
    private @Nullable String database;

    @Option(names = "--user", paramLabel = "NAME", description = "Take only this user's statements.")
    private @Nullable String user;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
    private Format format = Format.TEXT;

    @Spec
    private CommandSpec command;

    @Override
    public Integer call() {
        if (allowWrites && db == null) {
            throw new BadInputException(
                    "--allow-writes repairs writes by trying them on a copy of the database. Give that with --db.");
        }
        Database copy = db == null
                ? null
                : ServerOptions.existing(
                                db, warning -> command.commandLine().getErr().println(warning.message()))
                        .database();
        Imported imported =
                new LogImport(logs, out, copy, allowWrites, database, user, WorkloadOptions.MOST_SCRIPTS).run();
        PrintWriter printed = command.commandLine().getOut();
        printed.print(format == Format.JSON ? Json.pretty(imported) : text(imported, copy));
        printed.flush();
        return ExitStatus.DONE;
    }

    private String text(Imported imported, @Nullable Database copy) {
        List<String> lines = new ArrayList<>();
        double all = (double) imported.transactions();
        lines.add("The scenario covers " + Numbers.percent(Math.floor(1e3 * imported.covered() / all) / 1e3)
                + " of the log's " + Numbers.count(imported.transactions(), "transaction")
                + (imported.perSecond() == null
                        ? ""
                        : ", which came at " + Numbers.plain(imported.perSecond()) + " a second")
                + ":");
        lines.add("");
        for (Imported.Entry script : imported.scripts()) {
            lines.add(
                    String.format(Locale.ROOT, "%7s  %s", Numbers.percent(script.transactions() / all), script.name()));
            script.changes().forEach(change -> lines.add(" ".repeat(11) + change));
        }
        List<Imported.LeftOut> leftOut = imported.leftOut().stream()
                .filter(each -> each.statements() == null)
                .toList();
        lines.addAll(leftOut.isEmpty() ? List.of() : List.of("", "Left out:"));
        for (Imported.LeftOut each : leftOut.subList(0, Math.min(MOST_SHOWN, leftOut.size()))) {
            lines.add(String.format(Locale.ROOT, "%,7d  %s", each.transactions(), each.statement()));
            lines.add(" ".repeat(11) + "Because " + each.reason() + ".");
        }
        if (leftOut.size() > MOST_SHOWN) {
            lines.add("  " + (leftOut.size() - MOST_SHOWN) + " more kinds are left out, which --format json lists.");
        }
        lines.add("");
        long own = imported.leftOut().stream()
                .mapToLong(each -> Objects.requireNonNullElse(each.statements(), 0L))
                .sum();
        if (own > 0) {
            lines.add("Also left out: " + Numbers.count(own, "statement")
                    + " of drivers and pools, such as SET, validation queries and catalogue look-ups.");
        }
        lines.addAll(imported.notes());
        lines.add("");
        lines.add("Next: " + NextSteps.command() + " jmh --scenario " + Shell.quoted(out.toString()) + " --db "
                + (copy == null ? "URL_OF_A_COPY" : Shell.quoted(copy.url()))
                + (imported.writes() ? " --allow-writes" : ""));
        return lines.stream().map(line -> Printable.oneLine(line) + "\n").collect(joining());
    }
}
