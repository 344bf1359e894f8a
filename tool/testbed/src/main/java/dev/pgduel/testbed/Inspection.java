package dev.pgduel.testbed;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Settings;
import dev.pgduel.api.SslMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks the user's server before a run loads it. Nothing here needs a superuser or outlasts its transaction. */
public final class Inspection {
    /** A pooler with no backend left makes a client wait. */
    private static final Duration POOLER_DEADLINE = Duration.ofSeconds(5);

    private Inspection() {}

    /**
     * Returns the database with a TLS mode that leaves no choice, so that it means the same to every library. Under
     * {@code prefer}, Vert.x leaves open the socket on which TLS was refused. The server closes that a minute later, which
     * makes the JIT throw away Netty's compiled code in the middle of a measured turn.
     */
    public static Database settleTls(Database database, Settings settings) {
        SslMode mode = database.sslMode(settings);
        Path root = database.rootCertificate();
        if (root != null && !Files.isReadable(root)) {
            throw new BadInputException("sslmode=" + mode + " needs a root certificate, and " + root
                    + " cannot be read. Name one with sslrootcert.");
        }
        if (mode != SslMode.PREFER && mode != SslMode.ALLOW) {
            return root == null ? database : database.withSsl(mode, root.toAbsolutePath());
        }
        Database secure = database.withSsl(SslMode.REQUIRE, null);
        Database clear = database.withSsl(SslMode.DISABLE, null);
        try {
            ServerSession.open(mode == SslMode.PREFER ? secure : clear).close();
            return mode == SslMode.PREFER ? secure : clear;
        } catch (DatabaseException e) {
            if (e.reason().equals("28P01")) {
                throw e;
            }
            return mode == SslMode.PREFER ? clear : secure;
        }
    }

    /**
     * Whether a pooler gives each client a backend of its own, as in session mode. In the other modes two idle clients
     * soon meet on one backend, or one of them is moved to another.
     */
    public static boolean keepsSessions(ServerSession first, Database pooler) {
        try (ServerSession second = ServerSession.open(pooler, POOLER_DEADLINE)) {
            Set<Long> ofFirst = new HashSet<>();
            Set<Long> ofSecond = new HashSet<>();
            for (int call = 0; call < 30; call++) {
                (call % 3 == 0 ? ofSecond : ofFirst)
                        .add((call % 3 == 0 ? second : first).number("select pg_backend_pid()"));
            }
            return ofFirst.size() == 1 && ofSecond.size() == 1 && !ofFirst.equals(ofSecond);
        } catch (DatabaseException e) {
            return false;
        }
    }

    /** Whether named statements survive a pooler: one that tracks them gives them names of its own. */
    public static boolean poolerKeepsStatements(ServerSession session) {
        String probe = "select name from pg_prepared_statements where statement like '%pgduel probe%'";
        try {
            return session.inTransaction(() -> {
                List<String> names = session.queryPrepared(probe);
                boolean tracked = names.stream().anyMatch(name -> name.startsWith("PGBOUNCER"));
                if (!tracked) {
                    names.forEach(name -> session.execute("deallocate \"" + name + "\""));
                }
                return tracked;
            });
        } catch (DatabaseException e) {
            return false; // Another client's statement of the same name was in the way, so they are not tracked.
        }
    }

    /** How many more connections this user can open to this database. */
    public static long freeConnections(ServerSession session) {
        return session.number("""
                select least(
                  (select sum(setting::int * case name when 'max_connections' then 1 else -1 end) from pg_settings
                    where name in ('max_connections', 'superuser_reserved_connections', 'reserved_connections'))
                    - (select count(*) from pg_stat_activity where datname is not null),
                  (select nullif(rolconnlimit, -1) from pg_roles where rolname = session_user and not rolsuper)
                    - (select count(*) from pg_stat_activity where usename = session_user),
                  (select nullif(datconnlimit, -1) from pg_database where datname = current_database())
                    - (select count(*) from pg_stat_activity where datname = current_database()))""");
    }

    /** Returns how many of the wanted connections a pooler serves. Its own limit cannot be read, so they are opened. */
    public static int connectionsAccepted(Database pooler, int wanted) {
        List<ServerSession> open = new ArrayList<>();
        int served = 0;
        try {
            while (open.size() < wanted) {
                ServerSession session = ServerSession.open(pooler, POOLER_DEADLINE);
                open.add(session);
                session.query("select 1");
                served++;
            }
        } catch (DatabaseException e) {
            // That is the limit.
        }
        open.forEach(ServerSession::close);
        return served;
    }

    /**
     * The names behind which a SELECT may write for some values alone: functions that are not PostgreSQL's own, those
     * of its own that write, and the views and the tables with policies that lead to the former.
     */
    public static Set<String> namesThatMayWrite(ServerSession session) {
        return Set.copyOf(session.query("""
            with recursive risky (classid, objid) as (
                select 'pg_proc'::regclass::oid, p.oid from pg_proc p join pg_language l on l.oid = p.prolang
                where p.proname ~ '^(nextval|setval|lo_.*|lowrite|.*_to_xml.*)$'
                    or (p.oid >= 16384 and (p.provolatile = 'v' or l.lanname not in ('c', 'internal')))
              union
                select case when coalesce(w.ev_class, y.polrelid) is null then d.classid else 'pg_class'::regclass::oid end,
                    coalesce(w.ev_class, y.polrelid, d.objid)
                from risky r join pg_depend d on (d.refclassid, d.refobjid) = (r.classid, r.objid)
                left join pg_rewrite w on d.classid = 'pg_rewrite'::regclass and w.oid = d.objid
                left join pg_policy y on d.classid = 'pg_policy'::regclass and y.oid = d.objid
                where coalesce(w.ev_class, y.polrelid) is not null or d.classid = 'pg_proc'::regclass)
            select lower(coalesce(p.proname, c.relname)) from risky r
            left join pg_proc p on r.classid = 'pg_proc'::regclass and p.oid = r.objid
            left join pg_class c on r.classid = 'pg_class'::regclass and c.oid = r.objid"""));
    }
}
