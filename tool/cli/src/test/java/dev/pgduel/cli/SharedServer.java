package dev.pgduel.cli;

import dev.pgduel.api.Database;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One PostgreSQL for all the tests of a JVM that need no server of their own. Each gets a database in it. */
final class SharedServer {
    private static final PrivateServer SERVER = PrivateServer.startUnfenced(Map.of("synchronous_commit", "off"));
    private static final AtomicInteger DATABASES = new AtomicInteger();

    static {
        SERVER.shortenLogins();
    }

    private SharedServer() {}

    static Database newDatabase() {
        String name = "test_" + DATABASES.incrementAndGet();
        try (ServerSession session = ServerSession.open(SERVER.database())) {
            session.execute("create database " + name);
        }
        return SERVER.database().withName(name);
    }

    /** The option that names a new database. */
    static String option() throws IOException {
        return " --db " + InProcess.url(newDatabase());
    }
}
