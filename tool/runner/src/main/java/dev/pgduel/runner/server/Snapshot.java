package dev.pgduel.runner.server;

import dev.pgduel.api.Database;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.setup.Vacuum;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rows of a private server's tables at one moment. A warm-up writes to a few sampled keys many thousands of times, so
 * each round puts the rows back before it measures. Sequences go on from where they are.
 *
 * <p>A foreign table's rows belong to another server. {@code TRUNCATE} of a table also reaches its partitions and children,
 * so it is never given a table that has a foreign one beneath it, unless {@code ONLY} can keep that out.
 */
public final class Snapshot implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofMinutes(30);

    /** Each table, whether it holds rows itself, the columns that can be written, and whether a foreign table lies beneath it. */
    private static final String TABLES = """
            with recursive above_foreign (oid) as (
                select oid from pg_class where relkind = 'f'
                union select inhparent from pg_inherits join above_foreign on inhrelid = above_foreign.oid)
            select concat_ws(chr(1), c.oid::regclass, relkind = 'r',
                   (select coalesce(string_agg(quote_ident(column_name), ', ' order by ordinal_position), '')
                    from information_schema.columns
                    where (table_schema, table_name) = (nspname, relname) and is_generated = 'NEVER'),
                   c.oid in (table above_foreign))
            from pg_class c join pg_namespace n on n.oid = relnamespace
            where relkind in ('r', 'p') and relpersistence <> 't' and nspname not in ('pg_catalog', 'information_schema')""";

    private final Database database;
    private final Schema schema;
    private final List<String> emptied = new ArrayList<>();

    private final List<String> refills = new ArrayList<>();

    public Snapshot(Database database, Consumer<String> say) {
        this.database = database;
        schema = new Schema(database, say);
        try (ServerSession session = ServerSession.open(database, DEADLINE)) {
            List<String> found = session.query(TABLES);
            schema.create();
            for (String row : found) {
                String[] table = row.split("\1", -1);
                boolean holdsRows = table[1].equals("t");
                boolean isAboveForeign = table[3].equals("t");
                if (isAboveForeign && !holdsRows) {
                    continue;
                }
                emptied.add((holdsRows ? "only " : "") + table[0]);
                if (holdsRows && !table[2].isEmpty()) {
                    String copy = schema.name() + ".t" + emptied.size();
                    session.execute(
                            "create unlogged table %s as select %s from only %s".formatted(copy, table[2], table[0]));
                    refills.add(
                            "insert into %s (%s) overriding system value table %s".formatted(table[0], table[2], copy));
                }
            }
        }
    }

    public void restore() {
        if (emptied.isEmpty()) {
            return;
        }
        try (ServerSession session = ServerSession.open(database, DEADLINE)) {
            // As a replica, the session fires no triggers and checks no foreign keys.
            session.execute(
                    "begin; set local session_replication_role = replica; truncate " + String.join(", ", emptied));
            refills.forEach(session::execute);
            session.execute("commit");
            Vacuum.all(session);
        }
    }

    @Override
    public void close() {
        schema.close();
    }
}
