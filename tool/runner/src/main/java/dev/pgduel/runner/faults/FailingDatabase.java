package dev.pgduel.runner.faults;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.Database;
import dev.pgduel.results.store.Fault;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.server.Postgres;
import dev.pgduel.runner.server.Schema;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.testbed.proxy.WireProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The servers of one trial, the table that is written to, and a proxy for each contender. It makes the fault. */
final class FailingDatabase implements AutoCloseable {
    private static final Duration OUTAGE = Duration.ofSeconds(3);
    private static final Duration STALE_ADDRESS = Duration.ofSeconds(3);

    /**
     * The table is locked for this long before the fault, so that every contender has calls in flight when it strikes.
     */
    private static final Duration HOLD = Duration.ofMillis(40);

    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final List<WireProxy> proxies = new ArrayList<>();
    private final Fault fault;
    private final Run run;
    private final Postgres postgres;
    private final String table;
    private final @Nullable PrivateServer standby;
    private Database primary;

    FailingDatabase(Run run, FaultRun plan, Fault fault, int connections) throws IOException {
        this.run = run;
        this.fault = fault;
        // Silenced connections stay open on the server, beside those that replace them.
        // No fault stops the operating system, so a private server loses nothing without fsync, and a slow disk
        // disturbs no one.
        postgres = Postgres.open(plan.server(), plan.settings(), 2 * connections, Map.of("fsync", "off"), null);
        closers.push(postgres::close);
        try {
            primary = postgres.access().database();
            if (postgres.own() == null) {
                postgres.access().requireConnections(2 * connections + 1);
            }
            if (postgres.own() != null && plan.contenders().stream().allMatch(DriverContender::takesShortLogins)) {
                // All pools log in again at once, and their hashing would hold each other up.
                own().shortenLogins();
            }
            Schema schema = new Schema(primary, run::say);
            table = schema.name() + ".writes";
            schema.create();
            if (postgres.own() == null) {
                closers.push(schema::close);
                schema.announce();
            }
            try (ServerSession session = ServerSession.open(primary)) {
                session.execute("create table " + table + " (writer int not null, number bigint not null)");
            }
            standby = fault == Fault.FAILOVER ? own().startStandby() : null;
            if (standby != null) {
                closers.push(standby::close);
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private PrivateServer own() {
        return requireNonNull(postgres.own());
    }

    Postgres postgres() {
        return postgres;
    }

    /** Opens a proxy for the next writer. Writers are numbered from 0. */
    Database addWriter(Duration delay) {
        WireProxy proxy = WireProxy.delaying(primary, delay, false);
        proxies.add(proxy);
        closers.push(proxy::close);
        return proxy.database();
    }

    /** The table has no key, so that a row that is written twice shows. */
    String insert(int writer) {
        return "insert into " + table + " values (" + writer + ", $1) returning number";
    }

    /** Returns an insert that first sleeps for as many milliseconds as its second parameter says. */
    String timedInsert(int writer) {
        return "insert into " + table + " select " + writer
                + ", $1::bigint from pg_sleep($2::bigint / 1000.0) returning number";
    }

    /** Drops the contenders' packets, where that can be done. */
    interface PacketLoss {
        void begin() throws IOException;
    }

    /**
     * Causes the fault, waits until the address leads to a server that takes writes, and returns the time of the
     * fault.
     */
    long strike(PacketLoss loss) throws IOException {
        long struckMillis;
        try (ServerSession session = ServerSession.open(primary)) {
            session.execute("begin; lock table " + table);
            run.abort().sleep(HOLD);
            struckMillis = System.currentTimeMillis();
            switch (fault) {
                case KILL ->
                    session.execute(
                            "select pg_terminate_backend(pid) from pg_stat_activity where backend_type = 'client backend' and pid <> pg_backend_pid()");
                case BLACKHOLE -> {
                    loss.begin();
                    proxies.forEach(WireProxy::silence);
                }
                case RESTART, FAILOVER -> {
                    own().shutDown(fault == Fault.FAILOVER);
                    proxies.forEach(WireProxy::refuse);
                }
            }
        }
        if (fault == Fault.RESTART) {
            run.abort().sleep(OUTAGE);
            own().startAgain(Map.of());
        } else if (standby != null) {
            standby.promote();
            own().startAgain(Map.of("default_transaction_read_only", "on", "synchronous_standby_names", ""));
            proxies.forEach(proxy -> proxy.pointAt(primary));
            run.abort().sleep(STALE_ADDRESS);
            primary = standby.database();
        }
        proxies.forEach(proxy -> proxy.pointAt(primary));
        return struckMillis;
    }

    int connections(int writer) {
        return proxies.get(writer).liveConnections();
    }

    /** The numbers of a writer's rows on the server that is the primary now. */
    List<Long> rows(int writer) {
        try (ServerSession session = ServerSession.open(primary)) {
            return session.query("select number from " + table + " where writer = ?", writer).stream()
                    .map(Long::valueOf)
                    .toList();
        }
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
