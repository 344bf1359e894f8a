package dev.pgduel.testbed.probe;

import static java.util.stream.Collectors.toMap;

import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.testbed.ServerSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Watches the backends that this user opens from now on. It needs no superuser and no extension. */
public final class ServerProbe implements AutoCloseable {
    /** The wait event of a backend that is running. */
    public static final String RUNNING = "running";

    /** The wait event of the time in which no backend has a call to work on. */
    public static final String IDLE = "idle";

    /** A statement is cut at its first quote, so that no value of it is kept. */
    private static final String SAMPLE = """
  select coalesce(wait_event_type || ':' || wait_event, '%s') || ' ' || left(split_part(query, '''', 1), 80)
  from pg_stat_get_activity(null)
  where state = 'active' and backend_type = 'client backend' and backend_start > '%s' and pid <> pg_backend_pid()
    and datid = %s and usesysid = %s and wait_event_type is distinct from 'Client'""";

    /** Other users' processes show no type without the right to read all statistics, and then nothing is known. */
    private static final String BACKGROUND = """
  select unnest(array[
    max((wait_event is distinct from 'CheckpointerMain')::int) filter (where backend_type = 'checkpointer'),
    case when bool_or(backend_type = 'checkpointer') then count(*) filter (where backend_type = 'autovacuum worker') end])
  from pg_stat_get_activity(null)""";

    /**
     * What happened between two readings. A figure that cannot be read is not a number.
     *
     * @param waits the share of the time in each wait event, which add up to 1 unless there was no sample
     * @param statements the share of the time in each statement
     */
    public record Use(
            Map<String, Double> waits,
            Map<String, Double> statements,
            double walBytesPerSecond,
            double checkpointing,
            double autovacuumWorkers,
            double databaseBytes) {}

    private final ServerSession session;
    private final boolean pooled;
    private final String sample;
    private final long backend;
    private final Map<String, Double> waits = new HashMap<>();
    private final Map<String, Double> statements = new HashMap<>();
    private int samples;
    private double walBytes;
    private long nanos;

    /** Behind a pooler the backends are not the load's own, so their waits are not read. */
    public ServerProbe(Database database, boolean pooled) {
        this.pooled = pooled;
        session = ServerSession.open(database);
        sample = SAMPLE.formatted(
                RUNNING,
                session.query("select to_char(now() at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS.US+00')")
                        .get(0),
                session.number("select oid from pg_database where datname = current_database()"),
                session.number("select oid from pg_roles where rolname = session_user"));
        backend = session.number("select pg_backend_pid()");
    }

    /** The process that serves this probe. */
    public long backend() {
        return backend;
    }

    /** Looks once at what the backends are doing. Those at work share that moment equally. */
    public void sample() {
        try {
            if (!pooled) {
                List<String> working = session.queryPrepared(sample);
                samples++;
                waits.merge(IDLE, working.isEmpty() ? 1.0 : 0.0, Double::sum);
                for (String each : working) {
                    String[] waitAndStatement = each.split(" ", 2);
                    waits.merge(waitAndStatement[0], 1.0 / working.size(), Double::sum);
                    statements.merge(
                            waitAndStatement[1].replaceAll("\\s+", " ").strip(), 1.0 / working.size(), Double::sum);
                }
            }
        } catch (DatabaseException e) {
            // The second is then without waits. If the server has gone, the load says so.
        }
    }

    /** Returns the server's activity since the last call. */
    public Use read() {
        double walBefore = walBytes;
        double seconds = (System.nanoTime() - nanos) / 1e9;
        walBytes = numbers("select pg_current_wal_insert_lsn() - '0/0'", 1)[0];
        nanos = System.nanoTime();
        double[] background = numbers(BACKGROUND, 2);
        Use use = new Use(
                shares(waits),
                shares(statements),
                (walBytes - walBefore) / seconds,
                background[0],
                background[1],
                numbers("select pg_database_size(current_database())", 1)[0]);
        waits.clear();
        statements.clear();
        samples = 0;
        return use;
    }

    private Map<String, Double> shares(Map<String, Double> counts) {
        return counts.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, count -> Math.rint(1e3 * count.getValue() / samples) / 1e3));
    }

    private double[] numbers(String sql, int count) {
        try {
            return (pooled ? session.query(sql) : session.queryPrepared(sql))
                    .stream()
                            .mapToDouble(text -> text.equals("null") ? Double.NaN : Double.parseDouble(text))
                            .toArray();
        } catch (DatabaseException e) {
            return DoubleStream.generate(() -> Double.NaN).limit(count).toArray();
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
