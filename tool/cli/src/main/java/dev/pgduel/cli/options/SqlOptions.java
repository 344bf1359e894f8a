package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.workload.script.SqlSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give the user's own statement. */
public final class SqlOptions {

    @Option(names = "--sql", paramLabel = "TEXT", description = "Your own statement, with $1 or ? placeholders.")
    private @Nullable String sql;

    @Option(
            names = "--param",
            paramLabel = "[NAME=]GENERATOR",
            converter = FileArgument.OfParam.class,
            description = "The values of the next placeholder of --sql, or with a name those of a script's variable: "
                    + Generator.FORMS + ".")
    private List<FileArgument> params = new ArrayList<>();

    @Option(
            names = "--allow-writes",
            description = "Let your SQL write, or a built-in workload make its table on your server.")
    public boolean allowWrites;

    /** Refuses a batch of a statement that cannot be sent in one. */
    public static void checkBatch(Sql sql, int batch) {
        if (batch > 1 && !sql.canBatch()) {
            throw new BadInputException("--batch needs a write that takes values. Leave it out, or fix --sql.");
        }
    }

    boolean isGiven() {
        return sql != null;
    }

    /** The statement, or null where a built-in workload is to run. */
    public @Nullable Sql sql(boolean workloadNamed) {
        if (workloadNamed && sql != null) {
            throw new BadInputException("--workload and --sql each say what to run. Give one of them.");
        }
        if (sql == null && !params.isEmpty()) {
            throw new BadInputException(
                    "--param fills a placeholder of --sql, or a variable of --script. Give one of those too.");
        }
        // The statement is stored, so this refuses one that sets a password.
        return sql == null ? null : Sql.parse(new SqlSource("--sql", sql).text());
    }

    public List<String> params(Resolution resolution) {
        return params(params, resolution);
    }

    /** Stores each {@code --param}, and returns it with any file named in full. */
    static List<String> params(List<FileArgument> given, Resolution resolution) {
        return resolution.store("--param", given).stream()
                .map(param -> param.withFile(file -> file.toAbsolutePath().normalize())
                        .text())
                .toList();
    }
}
