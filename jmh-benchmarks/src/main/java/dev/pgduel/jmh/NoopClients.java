package dev.pgduel.jmh;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import java.util.Map;
import java.util.Optional;

/** Clients that answer at once with no server, so that all that is left to measure is the load loop. */
final class NoopClients {
    private static final Setup SETUP = new Setup(1, false, Map.of());

    private NoopClients() {}

    static Optional<Client> named(String name) {
        return Optional.ofNullable(Map.<String, Client>of("noop-blocking", new Blocking(), "noop-async", new Async())
                .get(name));
    }

    private static Rows reply(Query query) {
        return new Rows(1, ((Query.Statement) query).values());
    }

    /** What both kinds have in common. */
    static class Idle {
        public Setup setup() {
            return SETUP;
        }

        public void close() {}
    }

    private static final class Blocking extends Idle implements Client.Blocking {
        @Override
        public Rows execute(Query query) {
            return reply(query);
        }
    }

    private static final class Async extends Idle implements Client.Async {
        @Override
        public void execute(Query query, Callback callback) {
            callback.succeeded(reply(query));
        }
    }
}
