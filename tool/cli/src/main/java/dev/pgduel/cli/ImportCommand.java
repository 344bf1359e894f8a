package dev.pgduel.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.cli.options.ServerOptions;
import dev.pgduel.cli.options.WorkloadOptions;
import dev.pgduel.logimport.Copy;
import dev.pgduel.logimport.Imported;
import dev.pgduel.logimport.LogImport;
import dev.pgduel.logimport.traffic.LeftOuts;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Printable;
import dev.pgduel.runner.process.Shell;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.workload.setup.PlainSql;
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
        footer = "%nExample: pgduel import postgresql.log --setup @dump.sql --out shop")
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
            description = "A log with every statement: stderr, syslog, csvlog or jsonlog, plain or gzipped.")
    private List<Path> logs = new ArrayList<>();

    @Option(names = "--out", paramLabel = "DIR", required = true, description = "A new folder for the scenario.")
    private Path out = Path.of("");

    @Option(
            names = "--setup",
            paramLabel = "SQL|@FILE",
            description =
                    "A dump of the database, or a folder of migrations. Repeat it for several. The scripts are proved on a private server, and then run on one.")
    private List<String> setup = new ArrayList<>();

    @Option(
            names = "--db",
            paramLabel = "URL",
            description = "Or a copy of the database, which is only read. Transactions that write are left out.")
    private @Nullable String db;

    /** Other commands have this option, so it is refused with the remedy and not as an unknown one. */
    @Option(names = "--allow-writes", hidden = true)
    private boolean allowWrites;

    @Option(
            names = "--log-line-prefix",
            paramLabel = "TEXT",
            description = "The server's log_line_prefix, where it cannot be recognised.")
    private @Nullable String prefix;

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
        Copy copy = copy();
        Imported imported = new LogImport(logs, prefix, out, copy, database, user, WorkloadOptions.MOST_SCRIPTS).run();
        PrintWriter printed = command.commandLine().getOut();
        printed.print(format == Format.JSON ? Json.pretty(imported) : text(imported, copy));
        printed.flush();
        return ExitStatus.DONE;
    }

    private Copy copy() {
        if (allowWrites) {
            throw new BadInputException("An import never writes on a server of yours, so it takes no --allow-writes."
                    + " To replay the writes on a private server, give only --setup @dump.sql.");
        }
        if (!setup.isEmpty() && db != null) {
            throw new BadInputException(
                    "--setup fills a private server, and --db names one of yours. Give one of them.");
        }
        if (!setup.isEmpty()) {
            return new Copy.Private(new PlainSql("--setup", setup));
        }
        if (db != null) {
            ServerChoice server = ServerOptions.existing(
                    db, warning -> command.commandLine().getErr().println(warning.message()));
            return new Copy.Existing(requireNonNull(server.database()));
        }
        return new Copy.None();
    }

    private String text(Imported imported, Copy copy) {
        List<String> lines = new ArrayList<>();
        double all = (double) imported.transactions();
        lines.add("The scenario covers " + Numbers.percent(Math.floor(1e3 * imported.covered() / all) / 1e3)
                + " of the log's " + Numbers.count(imported.transactions(), "transaction") + ":");
        lines.add("");
        for (Imported.Entry script : imported.scripts()) {
            lines.add(
                    String.format(Locale.ROOT, "%7s  %s", Numbers.percent(script.transactions() / all), script.name()));
            script.changes().forEach(change -> lines.add(" ".repeat(11) + change));
        }
        List<LeftOuts.Entry> leftOut = imported.leftOut().stream()
                .filter(each -> each.statements() == null)
                .toList();
        lines.addAll(leftOut.isEmpty() ? List.of() : List.of("", "Left out:"));
        for (LeftOuts.Entry each : leftOut.subList(0, Math.min(MOST_SHOWN, leftOut.size()))) {
            lines.add(String.format(Locale.ROOT, "%,7d  %s", each.transactions(), each.statement()));
            lines.add(" ".repeat(11) + "Because " + each.reason() + ".");
        }
        if (leftOut.size() > MOST_SHOWN) {
            lines.add("  " + (leftOut.size() - MOST_SHOWN) + " more kinds are left out, which --format json lists.");
        }
        lines.add("");
        if (imported.perSecond() != null && imported.peakPerSecond() != null && imported.busyConnections() != null) {
            // The rate of a log that is shorter than a second is scaled up, so no second really had it.
            lines.add("The mean rate was " + Numbers.plain(imported.perSecond()) + " a second"
                    + (imported.peakPerSecond() > imported.perSecond()
                            ? ". The busiest second had " + Numbers.plain(imported.peakPerSecond())
                            : "")
                    + ", which is the scenario's rate.");
            lines.add(
                    imported.busyConnections() < 0.01
                            ? "On average, fewer than 0.01 connections were busy."
                            : String.format(
                                    Locale.ROOT,
                                    "On average, %.2f connections were busy.",
                                    imported.busyConnections()));
        }
        long own = imported.leftOut().stream()
                .mapToLong(each -> Objects.requireNonNullElse(each.statements(), 0L))
                .sum();
        if (own > 0) {
            lines.add("Also left out: " + Numbers.count(own, "statement")
                    + " of drivers and pools, such as their settings, validation queries and catalogue look-ups.");
        }
        lines.addAll(imported.notes());
        lines.add("");
        String server = copy instanceof Copy.Existing existing
                ? " --db " + Shell.quoted(existing.database().url())
                : copy instanceof Copy.Private ? "" : " --setup @dump.sql";
        lines.add("Next: " + NextSteps.command() + " jmh --scenario " + Shell.quoted(out.toString()) + server);
        return lines.stream().map(line -> Printable.oneLine(line) + "\n").collect(joining());
    }
}
