package dev.pgduel.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Sql;
import dev.pgduel.results.input.SqlFile;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Printable;
import dev.pgduel.workload.BuiltInWorkload;
import dev.pgduel.workload.WorkloadChoice;
import dev.pgduel.workload.WriteWorkload;
import dev.pgduel.workload.script.ParsedScript;
import dev.pgduel.workload.script.PlainSql;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what the contenders run. */
public final class WorkloadOptions {
    public static final int MOST_SCRIPTS = 100;
    private static final int LARGEST_BATCH = 10_000;
    private static final Pattern WEIGHTED = Pattern.compile("(.+)@(\\d{1,6})");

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
            description = "A pgbench script. Repeat it for a weighted mix.")
    private List<String> scripts = new ArrayList<>();

    @Option(names = "--define", paramLabel = "NAME=VALUE", description = "A constant for the scripts.")
    private List<String> defines = new ArrayList<>();

    @Mixin
    private final SetUpOptions setUp = new SetUpOptions();

    @Option(names = "--imported", hidden = true, description = "Marks a scenario that pgduel import made.")
    private boolean imported;

    public WorkloadChoice resolve() {
        WorkloadChoice choice = setUp.around(source(), statement.allowWrites);
        return imported ? choice.asImported() : choice;
    }

    private WorkloadChoice.Source source() {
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
                return new WorkloadChoice.Statement(sql, statement.params(), requireNonNullElse(batch, 1));
            }
            workload = requireNonNullElse(workload, BuiltInWorkload.ECHO);
            return new WorkloadChoice.Named(
                    workload,
                    requireNonNullElse(
                            batch, workload == BuiltInWorkload.BATCH_INSERT ? WriteWorkload.BATCH_INSERT.batch : 1));
        }
        if (workload != null || statement.isGiven()) {
            throw new BadInputException("--workload, --sql and --script each say what to run. Give one of them.");
        }
        if (scripts.size() > MOST_SCRIPTS) {
            throw new BadInputException("A mix holds at most " + MOST_SCRIPTS + " scripts. Leave out the rarest.");
        }
        Variables variables = Variables.parse(defines, statement.params());
        Map<String, ParsedScript> byName = new LinkedHashMap<>();
        List<String> slots = new ArrayList<>();
        imported |= scripts.stream().anyMatch(WorkloadOptions::namesImportedScript);
        for (String written : scripts) {
            ParsedScript script = parse(written, slots);
            // As in pgbench, a weight of 0 turns a script off.
            if (script.weight() > 0 && byName.put(script.name().toLowerCase(Locale.ROOT), script) != null) {
                throw new BadInputException(
                        "Two scripts are called " + script.name() + ", and results go by that name. Rename one.");
            }
        }
        if (byName.isEmpty()) {
            throw new BadInputException("Every script has a weight of 0. Raise one.");
        }
        scripts = byName.values().stream()
                .map(script -> WorkloadChoice.storedAs(script) + "@" + script.weight())
                .toList();
        return new WorkloadChoice.Scripts(List.copyOf(byName.values()), variables, statement.params());
    }

    /** Whether the value of a {@code --script} names a file that {@code pgduel import} wrote. */
    static boolean namesImportedScript(String written) {
        Matcher weighted = WEIGHTED.matcher(written);
        Path file = Path.of(weighted.matches() ? weighted.group(1) : written);
        return Files.isRegularFile(file) && SqlSource.opensAsImported(SqlFile.read(file, ScriptParser.MOST_MEGABYTES));
    }

    private ParsedScript parse(String written, List<String> slots) {
        Matcher weighted = WEIGHTED.matcher(written);
        Path file = Path.of(weighted.matches() ? weighted.group(1) : written);
        if (!weighted.matches() && written.contains("@") && !Files.exists(file)) {
            throw new BadInputException("Cannot read --script " + written
                    + ". Write FILE or FILE@WEIGHT, with a whole number of up to six digits.");
        }
        SqlSource source = SqlSource.read(file, ScriptParser.MOST_MEGABYTES);
        imported |= source.isImported(); // A pipe could not be looked at beforehand.
        return ScriptParser.parse(
                Printable.oneLine(String.valueOf(file.getFileName())).replaceFirst("(?<=.)\\.[^.]*$", ""),
                weighted.matches() ? Integer.parseInt(weighted.group(2)) : 1,
                imported ? source.asImported() : source,
                slots);
    }

    /** Reads the value of --setup or --teardown. */
    public static @Nullable PlainSql read(@Nullable String given, String option) {
        return given == null
                ? null
                : new PlainSql(
                        given.startsWith("@")
                                ? SqlSource.read(Path.of(given.substring(1)), PlainSql.MOST_MEGABYTES)
                                : new SqlSource(option, given));
    }
}
