package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.Generator;
import java.nio.file.Path;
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
            paramLabel = "GENERATOR",
            description = "The values of the next placeholder: " + Generator.FORMS + ".")
    private List<String> params = new ArrayList<>();

    @Option(
            names = "--allow-writes",
            description = "Let --sql write, or a built-in workload make its table on your server.")
    public boolean allowWrites;

    /** The statement, or null where a built-in workload is to run. */
    public @Nullable Sql sql(boolean workloadNamed) {
        if (workloadNamed && sql != null) {
            throw new BadInputException("--workload and --sql each say what to run. Give one of them.");
        }
        if (sql == null && !params.isEmpty()) {
            throw new BadInputException("--param fills a placeholder of --sql. Give --sql too.");
        }
        return sql == null ? null : Sql.parse(sql);
    }

    /** Files are named in full, so that a stored scenario finds them from any folder. */
    public List<String> params() {
        params = params.stream()
                .map(param -> param.startsWith("csv:")
                        ? "csv:"
                                + Path.of(param.substring("csv:".length()))
                                        .toAbsolutePath()
                                        .normalize()
                        : param)
                .toList();
        return params;
    }
}
