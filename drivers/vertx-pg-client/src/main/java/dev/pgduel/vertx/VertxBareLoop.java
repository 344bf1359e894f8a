package dev.pgduel.vertx;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Echo;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** The echo as it would be written by hand, with no deadline, as a yardstick for the adapter. */
record VertxBareLoop(EventLoops loops, Client adapter) implements Client.Async {
    @Override
    public void execute(Query query, Callback callback) {
        String value = Echo.value(query);
        EventLoops.Loop loop = loops.current();
        if (loop == null) {
            loops.next().context().runOnContext(ignored -> execute(query, callback));
            return;
        }
        loop.client()
                .preparedQuery("select $1 as t")
                .execute(Tuple.of(value))
                .onComplete(
                        rows -> callback.succeeded(
                                new Rows(1, List.of(rows.iterator().next().getString(0)))),
                        e -> callback.failed(DatabaseException.of(null, e)));
    }

    @Override
    public Optional<Executor> eventLoops() {
        return Optional.of(loops);
    }

    @Override
    public Setup setup() {
        return adapter.setup();
    }

    @Override
    public void close() {
        adapter.close();
    }
}
