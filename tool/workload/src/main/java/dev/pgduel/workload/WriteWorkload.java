package dev.pgduel.workload;

import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.WorkloadSpec;
import java.util.List;
import java.util.Locale;

/** The built-in inserts. Their indexes grow at one end or stay small, so the work for a row stays the same. */
public enum WriteWorkload {
    INSERT("an event-store table, one transaction for each event", 1, "events"),
    BATCH_INSERT("pairs of UUIDs", 300, "pairs");

    public final String description;

    /** The rows in each call, unless {@code --batch} gives them. */
    public final int batch;

    public final String table;

    WriteWorkload(String description, int batch, String table) {
        this.description = description;
        this.batch = batch;
        this.table = table;
    }

    /** Returns the SQL that makes its table under the given name. */
    public String createTable(String name) {
        return BuiltInSql.read(table + "-table", name);
    }

    /** Returns the insert of one row into the named table. */
    public WorkloadSpec.Scripts into(String name) {
        String sql = BuiltInSql.read(toString(), name).strip();
        return switch (this) {
            case INSERT ->
                WorkloadSpec.Scripts.ofStatement(
                        sql,
                        List.of(new Generator.Integers(1, 1_000), new Generator.Integers(1, 1_000_000)),
                        List.of(ValueType.INTEGER, ValueType.INTEGER));
            case BATCH_INSERT ->
                WorkloadSpec.Scripts.ofStatement(
                        sql,
                        List.of(new Generator.Uuids(), new Generator.Uuids()),
                        List.of(ValueType.UUID, ValueType.UUID));
        };
    }

    /** Returns the SQL that makes its table in the session's own schema. */
    public String setup() {
        return createTable(table);
    }

    /** Returns the insert of one row into the table of {@link #setup}. */
    public WorkloadSpec.Scripts spec() {
        return into(table);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
