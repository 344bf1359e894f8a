package dev.pgduel.engine.server;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Sql;
import dev.pgduel.engine.scenario.WorkloadChoice;
import dev.pgduel.harness.workload.BuiltInWorkload;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.ServerSession;
import java.util.function.Consumer;

/** A workload that the server has accepted, with the schema that it needs for as long as the run lasts. */
final class PreparedWorkload implements AutoCloseable {
    private static final String READ_ONLY_TRANSACTION = "25006";

    private final Schema schema;

    private final WorkloadSpec spec;

    PreparedWorkload(WorkloadChoice choice, Database database, boolean isPrivate, Consumer<String> say) {
        this.schema = new Schema(database, say);

        try (ServerSession session = ServerSession.open(database)) {
            spec = choice.sql() != null ? custom(choice, choice.sql(), session) : builtIn(choice, isPrivate, session);
        } catch (DatabaseException e) {
            close();
            throw Access.refusal("the workload", e, remedy(e, choice, isPrivate));
        }
    }

    private static String remedy(DatabaseException refusal, WorkloadChoice choice, boolean isPrivate) {
        if (refusal.reason().equals(READ_ONLY_TRANSACTION) && !choice.allowWrites()) {
            return "It writes, and would do so many thousands of times. Give --allow-writes if you mean that.";
        }
        if (choice.sql() == null) {
            return "A built-in workload needs the right to create a schema.";
        }
        return isPrivate ? "The private server is empty: give --db for your own tables." : "Fix --sql.";
    }

    WorkloadSpec spec() {
        return spec;
    }

    private WorkloadSpec builtIn(WorkloadChoice choice, boolean isPrivate, ServerSession session) {
        if (!choice.builtIn().needsTable()) {
            return new WorkloadSpec.Named(choice.builtIn(), schema.name());
        }
        if (!isPrivate && !choice.allowWrites()) {
            throw new BadInputException(
                    "This workload needs a table on your server, in a schema of its own that is dropped at the end. Give --allow-writes to permit that.");
        }
        schema.create();
        if (!isPrivate) {
            schema.announce();
        }
        BuiltInWorkload.tableStatements(schema.name()).forEach(session::execute);
        return new WorkloadSpec.Named(choice.builtIn(), schema.name());
    }

    private static WorkloadSpec custom(WorkloadChoice choice, Sql sql, ServerSession session) {
        WorkloadSpec spec = CustomWorkload.of(sql, choice.params(), session);
        if (!choice.allowWrites()) {
            Inspection.tryReadOnly(
                    session, (Query.Statement) spec.build(0).calls(0).next());
        }
        return spec;
    }

    @Override
    public void close() {
        schema.close();
    }
}
