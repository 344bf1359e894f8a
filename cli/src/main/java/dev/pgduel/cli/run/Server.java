package dev.pgduel.cli.run;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import java.time.Duration;
import dev.pgduel.analysis.run.Manifest;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import java.nio.file.Path;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Probes;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.api.adapter.Threads;
/** The PostgreSQL that a run uses, private or the user's own, watched for as long as the run lasts. */
public final class Server implements AutoCloseable {
    /** For the watch, the superuser's reserve, and connections that are slow to close between rounds. */
    private static final int SPARE_CONNECTIONS = 40;

    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

    private final Database database;
    private final @Nullable PrivateServer own;
    private final Manifest.Server facts;
    private final Thread watch;

    private Server(Database database, @Nullable PrivateServer own, Abort abort) {
        this.database = database;
        this.own = own;
        ServerSession session = ServerSession.open(database);
        String origin = own != null ? "private, " + own.binaries().origin() : "at " + database.address();
        facts = new Manifest.Server(session.setting("server_version"), origin, session.settings());
        watch = Threads.factory("pgduel-server-watch", false).newThread(() -> watch(session, abort));
        watch.start();
    }

    /** Opens the user's server, or starts a private one with room for so many connections. */
    public static Server open(@Nullable Database given, @Nullable Path pgBin, int connections, Abort abort) {
        if (given != null) {
            try {
                return new Server(given, null, abort);
            } catch (DatabaseException e) {
                throw new BadInputException(String.valueOf(e.getMessage()), e);
            }
        }
        PrivateServer own = PrivateServer.start(
                PostgresBinaries.find(pgBin), Map.of("max_connections", Integer.toString(connections + SPARE_CONNECTIONS)));
        return new Server(own.database(), own, abort);
    }

    public Database database() {
        return database;
    }

    public Manifest.Server facts() {
        return facts;
    }

    /** The server's CPU time so far, which can be read only for a private one. */
    public Optional<Probes.CpuTimes> cpuTimes() {
        return Optional.ofNullable(own).map(server -> Probes.cpuTimes(server.process()));
    }

    private void watch(ServerSession first, Abort abort) {
        ServerSession session = first;
        try {
            while (true) {
                Thread.sleep(WATCH_INTERVAL.toMillis());
                if (!session.answers()) {
                    session.close();
                    session = ServerSession.open(database);
                }
            }
        } catch (DatabaseException e) {
            if (!Thread.currentThread().isInterrupted()) {
                abort.trigger("The PostgreSQL server was lost. " + e.getMessage() + (own == null ? "" : "\n" + Programs.tail(own.log())));
            }
        } catch (InterruptedException e) {
            session.close();
        }
    }

    @Override
    public void close() {
        watch.interrupt();
        if (own != null) {
            own.close();
        }
    }
}
