package dev.pgduel.runner.scenario;

import dev.pgduel.api.Echo;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.runner.script.ParsedScript;
import dev.pgduel.runner.script.ScriptParser;
import dev.pgduel.runner.script.SqlSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The workloads that need no SQL from the user. Each checks its replies. */
public enum BuiltInWorkload {
    ECHO(Echo.SQL.numbered(), 0),
    ROW("one row of 8 mixed columns, by primary key", 1),
    ROWS("1,000 rows of 8 mixed columns", 1_000),
    TRANSACTION("a select, an update and a select in one transaction", 1),
    MIXED("the echo, with 1% of calls taking 100 ms", 0),
    BATCH_INSERT("pairs of UUIDs", 0);

    /** The rows in each call of {@code batch-insert}, unless {@code --batch} gives them. */
    public static final int BATCH = 300;

    /** The table of {@code batch-insert}, whose name is left open. Its one index grows at one end, so the work for a row stays the same. */
    public static final String PAIRS =
            "create table %s (id bigint generated always as identity (cache 1000) primary key, first uuid not null, second uuid not null)";

    private static final int TABLE_ROWS = 20_000;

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

    /** One row of {@code batch-insert}. */
    public static WorkloadSpec.Scripts pair(String table) {
        return WorkloadSpec.Scripts.ofStatement(
                "insert into " + table + " (first, second) values ($1, $2)",
                List.of(new Generator.Uuids(), new Generator.Uuids()),
                List.of(ValueType.UUID, ValueType.UUID));
    }

    /** The statements that make and fill the table, in a schema that exists. */
    public static List<String> tableStatements(String schema) {
        return List.of(
                "create table " + schema
                        + ".items (id int primary key, name text, price numeric(10, 2), weight float8, active bool, made timestamptz, token uuid, sold int8) with (fillfactor = 70)",
                "insert into " + schema
                        + ".items select n, 'item ' || n, n / 100.0, n * 0.25, n % 2 = 0, timestamptz '2020-01-01 00:00+00' + n * interval '1 minute',"
                        + " md5(n::text)::uuid, 0 from generate_series(1, " + TABLE_ROWS + ") n",
                "analyze " + schema + ".items");
    }

    /** Its script. The contenders' echo is code and not this script, so that every call has a value of its own. */
    public ParsedScript script(String schema) {
        String read = "select id, name, price from items where id = :id;\n";
        String body = switch (this) {
            case BATCH_INSERT -> throw new IllegalStateException("pgbench cannot draw a UUID");
            case ECHO, MIXED -> "select :id as t;\n";
            case ROW -> "select * from items where id = :id;\n";
            case ROWS -> "select * from items where id >= :id order by id limit " + rows + ";\n";
            case TRANSACTION ->
                "begin;\n" + read + "update items set sold = sold + 1 where id = :id;\n" + read + "commit;\n";
        };
        String text = "\\set id random(1, " + (TABLE_ROWS - Math.max(0, rows - 1)) + ")\n"
                + body.replace("items", schema + ".items");
        return ScriptParser.parse("", 1, new SqlSource("--workload", text), new ArrayList<>());
    }
}
