package dev.pgduel.workload;

import dev.pgduel.api.Echo;
import dev.pgduel.workload.script.ParsedScript;
import dev.pgduel.workload.script.ScriptParser;
import dev.pgduel.workload.script.SqlSource;
import java.util.ArrayList;
import java.util.Locale;

/** The workloads that need no SQL from the user. Each checks its replies. */
public enum BuiltInWorkload {
    ECHO(Echo.SQL.numbered(), 0),
    ROW("one row of 8 mixed columns, by primary key", 1),
    ROWS("1,000 rows of 8 mixed columns", 1_000),
    TRANSACTION("a select, an update and a select in one transaction", 1),
    MIXED("the echo, with 1% of calls taking 100 ms", 0),
    BATCH_INSERT(WriteWorkload.BATCH_INSERT.description, 0);

    /** How many rows of the table its last reply has. */
    public final int rows;

    private final String description;

    BuiltInWorkload(String description, int rows) {
        this.description = description;
        this.rows = rows;
    }

    public String describe() {
        return this + ": " + description;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the SQL that makes and fills the table of the workloads that read rows, in a schema that exists. */
    public static String itemsTable(String schema) {
        return BuiltInSql.read("items-table", schema + ".items");
    }

    /**
     * Returns its pgbench script. The contenders' echo is code and not this script, so that every call has a value of its own.
     * {@code batch-insert} has none, since pgbench cannot draw a UUID: it is a {@link WriteWorkload}.
     */
    public ParsedScript script(String schema) {
        String text = BuiltInSql.read((this == MIXED ? ECHO : this).toString(), schema + ".items");
        return ScriptParser.parse("", 1, new SqlSource("--workload", text), new ArrayList<>());
    }
}
