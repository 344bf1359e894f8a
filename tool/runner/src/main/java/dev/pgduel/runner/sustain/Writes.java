package dev.pgduel.runner.sustain;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.runner.server.Access;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.SqlWorkload;
import dev.pgduel.workload.WriteWorkload;
import dev.pgduel.workload.script.CustomStatement;
import dev.pgduel.workload.script.Sequences;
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
public record Writes(
        WriteWorkload builtIn,
        @Nullable Sql sql,
        List<String> params,
        List<String> setup,
        int batch,
        boolean ownTables) {
    /** Makes the tables, and returns the workload as the server has accepted it. */
    WorkloadSpec.Scripts prepare(LegDatabase database) {
        database.furnish(Stream.concat(sql == null ? Stream.of(builtIn.setup()) : Stream.empty(), setup.stream())
                .toList());
        Script script = sql == null ? builtIn.spec().scripts().get(0) : accepted(sql, database);
        return WorkloadSpec.Scripts.of(setup.isEmpty() ? script : script.hidingErrorText());
    }

    private Script accepted(Sql sql, LegDatabase database) {
        try (ServerSession session = database.session()) {
            return CustomStatement.of(sql, params, session, Sequences.temporary());
        } catch (DatabaseException e) {
            throw Access.refusal(
                    "--sql",
                    e,
                    ownTables ? "Each load starts with an empty schema: make its tables with --setup." : "Fix it.");
        }
    }

    String describe() {
        String what = sql == null
                ? builtIn + ": " + builtIn.description
                : sql.numbered().strip();
        return SqlWorkload.inBatches(what, batch);
    }
}
