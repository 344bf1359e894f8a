package dev.pgduel.cli.options;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Sql;
import dev.pgduel.results.input.SqlFile;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Printable;
import dev.pgduel.workload.BuiltInWorkload;
import dev.pgduel.workload.SqlWorkload;
import dev.pgduel.workload.WriteWorkload;
import dev.pgduel.workload.script.ParsedScript;
import dev.pgduel.workload.script.ScriptParser;
import dev.pgduel.workload.script.SqlSource;
import dev.pgduel.workload.script.Variables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what the contenders run. */
public final class WorkloadOptions {
    public static final int MOST_SCRIPTS = 100;
    private static final int LARGEST_BATCH = 10_000;

    @Option(
            names = "--workload",
            paramLabel = "NAME",
            description = "echo (default), row, rows, transaction, mixed or batch-insert.")
    private @Nullable BuiltInWorkload workload;

    @Option(
            names = "--batch",
            paramLabel = "N",
            description = "Rows in each call of batch-insert (default: 300), or of --sql.")
    private @Nullable Integer batch;

    @Mixin
    private final SqlOptions statement = new SqlOptions();

    @Option(
            names = "--script",
            paramLabel = "FILE[@WEIGHT]",
            converter = FileArgument.OfScript.class,
            description = "A pgbench script. Repeat it for a weighted mix.")
    private List<FileArgument> scripts = new ArrayList<>();

    @Option(names = "--define", paramLabel = "NAME=VALUE", description = "A constant for the scripts.")
    private List<String> defines = new ArrayList<>();

    @Mixin
    private final SetUpOptions setUp = new SetUpOptions();

    @Option(names = "--imported", hidden = true, description = "Marks a scenario that pgduel import made.")
    private boolean imported;

    public SqlWorkload resolve(Resolution resolution) {
        SqlWorkload.Source source = source(resolution);
        SetUpOptions.Sql sql = setUp.resolve(resolution);
        // A script from a pipe is known to be imported only once it has been read.
        boolean isImported = isImported()
                || (source instanceof SqlWorkload.Scripts own
                        && own.scripts().stream()
                                .anyMatch(script -> script.source().isImported()));
        return new SqlWorkload(
                source, sql.setup(), sql.teardown(), statement.allowWrites, resolution.store("--imported", isImported));
    }

    private boolean isImported() {
        return imported || scripts.stream().anyMatch(WorkloadOptions::namesImportedScript);
    }

    private SqlWorkload.Source source(Resolution resolution) {
        if (batch != null && (batch < 1 || batch > LARGEST_BATCH)) {
            throw new BadInputException(
                    "--batch takes 1 to " + Numbers.plain(LARGEST_BATCH) + " rows, not " + batch + ".");
        }
        if (batch != null && !statement.isGiven() && workload != BuiltInWorkload.BATCH_INSERT) {
            throw new BadInputException(
                    "--batch is for --workload batch-insert and for --sql. In a script, repeat a statement between \\startpipeline and \\endpipeline.");
        }
        if (scripts.isEmpty()) {
            if (!defines.isEmpty()) {
                throw new BadInputException("--define sets a variable of --script. Give --script too.");
            }
            Sql sql = statement.sql(workload != null);
            if (sql != null) {
                SqlOptions.checkBatch(sql, requireNonNullElse(batch, 1));
                return new SqlWorkload.Statement(sql, statement.params(resolution), requireNonNullElse(batch, 1));
            }
            BuiltInWorkload named = resolution.orDefault("--workload", workload, BuiltInWorkload.ECHO);
            return new SqlWorkload.Named(
                    named,
                    requireNonNullElse(
                            batch, named == BuiltInWorkload.BATCH_INSERT ? WriteWorkload.BATCH_INSERT.batch : 1));
        }
        if (workload != null || statement.isGiven()) {
            throw new BadInputException("--workload, --sql and --script each say what to run. Give one of them.");
        }
        if (scripts.size() > MOST_SCRIPTS) {
            throw new BadInputException("A mix holds at most " + MOST_SCRIPTS + " scripts. Leave out the rarest.");
        }
        List<String> params = statement.params(resolution);
        Variables variables = Variables.parse(defines, params);
        Map<String, ParsedScript> byName = new LinkedHashMap<>();
        List<String> slots = new ArrayList<>();
        boolean isImported = isImported();
        for (FileArgument written : scripts) {
            ParsedScript script = parse(written, isImported, slots);
            isImported |= script.source().isImported();
            // As in pgbench, a weight of 0 turns a script off.
            if (script.weight() > 0 && byName.put(script.name().toLowerCase(Locale.ROOT), script) != null) {
                throw new BadInputException(
                        "Two scripts are called " + script.name() + ", and results go by that name. Rename one.");
            }
        }
        if (byName.isEmpty()) {
            throw new BadInputException("Every script has a weight of 0. Raise one.");
        }
        resolution.store(
                "--script",
                byName.values().stream().map(WorkloadOptions::stored).toList());
        return new SqlWorkload.Scripts(List.copyOf(byName.values()), variables, params);
    }

    /** A run finds a script at its own copy, or where it lies if it holds logged values. */
    private static FileArgument stored(ParsedScript script) {
        String weight = "@" + script.weight();
        return SqlWorkload.importedFile(script)
                .map(file -> new FileArgument("", file, weight))
                .orElse(new FileArgument(SqlWorkload.copyOf(script), null, weight));
    }

    /** Whether the value of a {@code --script} names a file that {@code pgduel import} wrote. */
    static boolean namesImportedScript(FileArgument written) {
        Path file = requireNonNull(written.file());
        return Files.isRegularFile(file) && SqlSource.opensAsImported(SqlFile.read(file, ScriptParser.MOST_MEGABYTES));
    }

    private static ParsedScript parse(FileArgument written, boolean isImported, List<String> slots) {
        Path file = requireNonNull(written.file());
        if (written.after().isEmpty() && file.toString().contains("@") && !Files.exists(file)) {
            throw new BadInputException("Cannot read --script " + file
                    + ". Write FILE or FILE@WEIGHT, with a whole number of up to six digits.");
        }
        SqlSource source = SqlSource.read(file, ScriptParser.MOST_MEGABYTES);
        return ScriptParser.parse(
                Printable.oneLine(String.valueOf(file.getFileName())).replaceFirst("(?<=.)\\.[^.]*$", ""),
                written.after().isEmpty() ? 1 : Integer.parseInt(written.after().substring(1)),
                isImported ? source.asImported() : source,
                slots);
    }
}
