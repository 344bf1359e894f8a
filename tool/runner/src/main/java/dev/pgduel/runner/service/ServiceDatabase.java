package dev.pgduel.runner.service;

import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.server.Snapshot;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.setup.PlainSql;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The database of one JVM of the user's service. On a private server it is a copy of what the set-up made, so that no
 * contender sees another's writes. On the user's server all share the one that was named.
 */
final class ServiceDatabase implements AutoCloseable {
    /** The private database that the set-up fills. */
    static final String TEMPLATE = "service";

    private static final int LOCK_SECONDS = 15;
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final Duration COPY_DEADLINE = Duration.ofMinutes(30);

    private final String application = "pgduel_" + UUID.randomUUID().toString().substring(0, 8);
    private final Database server;
    private final Database direct;
    private final Database address;
    private final boolean isCopy;
    private @Nullable Snapshot snapshot;

    ServiceDatabase(Database server, Database delayed, boolean isCopy) {
        this.server = server;
        this.isCopy = isCopy;
        this.direct = isCopy ? server.withName(application) : server;
        this.address = delayed.withName(direct.name());
        if (isCopy) {
            execute(server, "create database " + application + " template " + TEMPLATE);
        }
    }

    static void execute(Database database, String sql) {
        try (ServerSession session = ServerSession.open(database, COPY_DEADLINE)) {
            session.execute(sql);
        }
    }

    /** Where the service is to connect. */
    Database address() {
        return address;
    }

    /** The name that the service's connections are to give. */
    String application() {
        return application;
    }

    boolean isShared() {
        return !isCopy;
    }

    /** The service's connections, as the server counts them. */
    long connections() {
        try (ServerSession session = ServerSession.open(server)) {
            return Long.parseLong(session.query(
                            "select count(*) from pg_stat_activity where ? in (datname, application_name) and backend_type = 'client backend' and application_name <> 'pgduel-testbed'",
                            application)
                    .get(0));
        }
    }

    /** A count that rises with every transaction on the server that writes. */
    long writingTransactions() {
        try (ServerSession session = ServerSession.open(server)) {
            return session.number("select txid_snapshot_xmax(txid_current_snapshot())");
        }
    }

    /** Runs {@code --data}, and notes the rows as they then are. On the user's server it does neither. */
    void fill(@Nullable PlainSql data) {
        if (isCopy) {
            withoutWaitingForLocks(() -> {
                if (data != null) {
                    data.run(impatient(), true);
                }
                snapshot = new Snapshot(impatient(), unused -> {});
            });
        }
    }

    /** Undoes the writes since then. */
    void restore() {
        Snapshot rows = snapshot;
        if (rows != null) {
            withoutWaitingForLocks(rows::restore);
        }
    }

    private Database impatient() {
        return direct.withSession("lock_timeout", LOCK_SECONDS + "s");
    }

    private static void withoutWaitingForLocks(Runnable work) {
        try {
            work.run();
        } catch (DatabaseException e) {
            throw !e.reason().equals(LOCK_NOT_AVAILABLE)
                    ? e
                    : new RunException(
                            "The service has kept a transaction open for " + LOCK_SECONDS
                                    + " s with no request in flight, so its rows cannot be put back. Look for a connection that it never commits or closes, and leave out the request that causes it.",
                            e);
        }
    }

    @Override
    public void close() {
        if (isCopy) {
            try {
                execute(server, "drop database " + application);
            } catch (DatabaseException e) {
                // It goes with the private server.
            }
        }
    }
}
