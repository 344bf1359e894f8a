package dev.pgduel.runner.server;

import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.adapter.Threads;
import dev.pgduel.testbed.ServerSession;
import java.time.Duration;
import java.util.function.Consumer;

/** Asks the server every second whether it is there, and ends the run when it is not. */
final class ServerMonitor implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Thread thread;

    ServerMonitor(Database database, Consumer<String> lost) {
        ServerSession first = ServerSession.open(database);
        thread = Threads.factory("pgduel-server-watch", false).newThread(() -> watch(first, database, lost));
        thread.start();
    }

    private static void watch(ServerSession first, Database database, Consumer<String> lost) {
        ServerSession session = first;
        try {
            while (true) {
                Thread.sleep(INTERVAL.toMillis());
                if (!session.answers()) {
                    session.close();
                    session = ServerSession.open(database);
                }
            }
        } catch (DatabaseException e) {
            if (!Thread.currentThread().isInterrupted()) {
                lost.accept("The PostgreSQL server was lost. " + e.getMessage());
            }
        } catch (InterruptedException e) {
            session.close();
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
