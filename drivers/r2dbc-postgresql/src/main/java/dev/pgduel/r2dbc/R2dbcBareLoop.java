package dev.pgduel.r2dbc;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Echo;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.Connection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import reactor.core.publisher.Flux;

/** The echo as it would be written by hand, with no deadline, as a yardstick for the adapter. */
record R2dbcBareLoop(ConnectionPool connections, Client.Async adapter) implements Client.Async {
    @Override
    public void execute(Query query, Callback callback) {
        String value = Echo.value(query);
        Flux.usingWhen(
                        connections.create(),
                        connection -> Flux.from(connection
                                        .createStatement("select $1 as t")
                                        .bind(0, value)
                                        .execute())
                                .flatMap(result -> result.map(row -> row.get(0, String.class))),
                        Connection::close)
                .single()
                .subscribe(
                        reply -> callback.succeeded(new Rows(1, List.of(reply))),
                        e -> callback.failed(DatabaseException.of(null, e)));
    }

    @Override
    public Optional<Executor> eventLoops() {
        return adapter.eventLoops();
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
