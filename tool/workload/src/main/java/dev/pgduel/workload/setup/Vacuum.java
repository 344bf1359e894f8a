package dev.pgduel.workload.setup;

import dev.pgduel.api.Database;
import dev.pgduel.testbed.ServerSession;
import java.time.Duration;

/** Gives the tables of a private database the statistics and the visibility maps that they would have in production. */
public final class Vacuum {
    private static final Duration DEADLINE = Duration.ofMinutes(30);

    /** {@code ANALYZE} of a table also reads its partitions and children, so one that has a foreign table beneath it is only vacuumed. */
    private static final String STATEMENTS = """
        with recursive above_foreign (oid) as (
            select oid from pg_class where relkind = 'f'
            union select inhparent from pg_inherits join above_foreign on inhrelid = above_foreign.oid)
        select case when c.oid in (table above_foreign) then 'vacuum ' else 'vacuum analyze ' end || c.oid::regclass
        from pg_class c join pg_namespace n on n.oid = relnamespace
        where relkind in ('r', 'p', 'm') and relpersistence <> 't' and nspname not in ('pg_catalog', 'information_schema')
            and nspname !~ '^pgduel_' and not (relkind = 'p' and c.oid in (table above_foreign))""";

    private Vacuum() {}

    static void all(Database database) {
        try (ServerSession session = ServerSession.open(database, DEADLINE)) {
            all(session);
        }
    }

    public static void all(ServerSession session) {
        session.query(STATEMENTS).forEach(session::execute);
    }
}
