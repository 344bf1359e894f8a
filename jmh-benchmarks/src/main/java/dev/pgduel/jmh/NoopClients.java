package dev.pgduel.jmh;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import java.util.Map;
import java.util.Optional;

/** Clients that answer at once with no server, so that all that is left to measure is the load loop. */
public final class NoopClients {
    private static final Setup SETUP = new Setup(1, false, Map.of());

    private NoopClients() {}

    static Optional<Client> named(String name) {
        return Optional.ofNullable(Map.<String, Client>of("noop-blocking", new Blocking(), "noop-async", new Async())
                .get(name));
    }

    private static Rows reply(Query query) {
        return new Rows(1, ((Query.Statement) query).values());
    }

    /** The base of both clients. Each is its own driver, so that a run can load it as a contender. */
    public abstract static class Idle implements Driver {
        Idle() {}

        @Override
        public String name() {
            return this instanceof Async ? "noop-async" : "noop-blocking";
        }

        @Override
        public Client open(Database database, Options options) {
            return (Client) this;
        }

        public Setup setup() {
            return SETUP;
        }

        public void close() {}
    }

    /** {@code noop-blocking}. */
    public static final class Blocking extends Idle implements Client.Blocking {
        public Blocking() {}

        @Override
        public Rows execute(Query query) {
            return reply(query);
        }
    }

    /** {@code noop-async}. */
    public static final class Async extends Idle implements Client.Async {
        public Async() {}

        @Override
        public void execute(Query query, Callback callback) {
            callback.succeeded(reply(query));
        }
    }
}
