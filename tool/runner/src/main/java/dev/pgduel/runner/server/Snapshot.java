package dev.pgduel.runner.server;

import dev.pgduel.api.Database;
import dev.pgduel.testbed.ServerSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rows of a private server's tables as the set-up left them. A warm-up writes to a few sampled keys many thousands of
 * times, so each round puts the rows back before it measures. Sequences go on from where they are.
 */
final class Snapshot implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofMinutes(30);

    /** Each table, whether it holds rows itself, and the columns that can be written. */
    private static final String TABLES = """
            select concat_ws(chr(1), c.oid::regclass, relkind = 'r',
                   (select coalesce(string_agg(quote_ident(column_name), ', ' order by ordinal_position), '')
                    from information_schema.columns
                    where (table_schema, table_name) = (nspname, relname) and is_generated = 'NEVER'))
            from pg_class c join pg_namespace n on n.oid = relnamespace
            where relkind in ('r', 'p') and relpersistence <> 't' and nspname not in ('pg_catalog', 'information_schema')""";

    private final Database database;
    private final Schema schema;
    private final List<String> tables = new ArrayList<>();
    private final List<String> refills = new ArrayList<>();

    Snapshot(Database database, Consumer<String> say) {
        this.database = database;
        schema = new Schema(database, say);
        try (ServerSession session = ServerSession.open(database, DEADLINE)) {
            List<String> found = session.query(TABLES);
            schema.create();
            for (String row : found) {
                String[] table = row.split("\1", -1);
                tables.add(table[0]);
                if (table[1].equals("t") && !table[2].isEmpty()) {
                    String copy = schema.name() + ".t" + tables.size();
                    session.execute(
                            "create unlogged table %s as select %s from only %s".formatted(copy, table[2], table[0]));
                    refills.add(
                            "insert into %s (%s) overriding system value table %s".formatted(table[0], table[2], copy));
                }
            }
        }
    }

    void restore() {
        if (tables.isEmpty()) {
            return;
        }
        try (ServerSession session = ServerSession.open(database, DEADLINE)) {
            // As a replica, the session fires no triggers and checks no foreign keys.
            session.execute(
                    "begin; set local session_replication_role = replica; truncate " + String.join(", ", tables));
            refills.forEach(session::execute);
            session.execute("commit");
            for (String table : tables) {
                session.execute("vacuum analyze " + table);
            }
        }
    }

    @Override
    public void close() {
        schema.close();
    }
}
