package dev.pgduel.runner.http;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.harness.workload.Workload;
import java.util.List;
import java.util.Map;

/**
 * Lets the harness's load loops send HTTP requests, so that requests and queries are paced and timed by the same code.
 * The loops know only a driver's client and its workload. This class plays both, so that nothing else has to.
 */
record RequestsAsCalls(RequestSource source) implements Workload, Client.Blocking {
    private static final Rows RIGHT = new Rows(1, List.of());
    private static final Rows WRONG = new Rows(0, List.of());

    @Override
    public Calls calls(int caller) {
        RequestSource.Sender sender = source.sender(caller);
        return new Calls() {
            @Override
            public void moveTo(long scheduleSeed, long place) {
                sender.moveTo(scheduleSeed, place);
            }

            @Override
            public Rows call(Client.Blocking client) {
                try {
                    return sender.send() ? RIGHT : WRONG;
                } catch (HttpFailure e) {
                    throw new DatabaseException(e.reason(), String.valueOf(e.getMessage()), e);
                }
            }

            @Override
            public void start(Client.Async client, Callback callback) {
                throw new IllegalStateException("Requests are sent by blocking callers");
            }

            @Override
            public boolean accepts(Rows rows) {
                return rows.count() == RIGHT.count();
            }

            @Override
            public int script() {
                return sender.kind();
            }
        };
    }

    @Override
    public Rows execute(Query query) {
        throw new IllegalStateException("A request is not a query");
    }

    @Override
    public Setup setup() {
        return new Setup(0, false, Map.of());
    }

    @Override
    public void close() {}
}
