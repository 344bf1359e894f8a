package dev.pgduel.cli.sustain;

import dev.pgduel.analysis.render.PlainText;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Sql;
import dev.pgduel.api.internal.workload.WorkloadSpec;
import dev.pgduel.cli.server.CustomWorkload;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.ServerSession;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code pgduel sustain} writes.
 *
 * @param sql the user's statement, in place of the built-in workload
 * @param setup the user's statements, which run in the leg's schema before it starts
 * @param ownTables false where the statement goes to the user's own tables
 */
record Writes(
        WriteWorkload builtIn,
        @Nullable Sql sql,
        List<String> params,
        List<String> setup,
        int batch,
        boolean ownTables) {
    /** Makes the tables, and gives the workload as the server has accepted it. */
    WorkloadSpec.Custom prepare(Site site) {
        site.furnish(Stream.concat(sql == null ? builtIn.setup.stream() : Stream.empty(), setup.stream())
                .toList());
        if (sql == null) {
            return builtIn.spec;
        }
        try (ServerSession session = site.session()) {
            // A statement with no placeholder has no types to ask for, but its mistakes should be found now too.
            if (sql.parameters() == 0 && !sql.returnsRows()) {
                Inspection.parameterTypes(session, sql);
            }
            return CustomWorkload.of(sql, params, session);
        } catch (DatabaseException e) {
            throw new BadInputException(
                    "The server refuses --sql: " + PlainText.oneLine(String.valueOf(e.getMessage()))
                            + (ownTables
                                    ? ". Each leg starts with an empty schema: make its tables with --setup."
                                    : ". Mend it."),
                    e);
        }
    }

    String describe() {
        return (sql == null
                        ? builtIn + ": " + builtIn.description
                        : sql.numbered().strip())
                + (batch > 1 ? ", in batches of " + batch : "");
    }
}
