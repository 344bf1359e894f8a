package dev.pgduel.r2dbc;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.Sql;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Watchdog;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Parameters;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import io.r2dbc.spi.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.resources.LoopResources;

/** Borrows a connection for each call, and stays on the event loop that the reply arrives on. */
final class R2dbcClient implements Client.Async {
    private final ConnectionPool connections;
    private final LoopResources loops;
    private final Watchdog watchdog;
    private final Setup setup;

    R2dbcClient(ConnectionPool connections, LoopResources loops, Watchdog watchdog, Setup setup) {
        this.connections = connections;
        this.loops = loops;
        this.watchdog = watchdog;
        this.setup = setup;
    }

    /** A first call would fill the pool in the background, and log stack traces if the client closed meanwhile. */
    void fillPool(Database database, Duration deadline) {
        try {
            // The cache keeps a late fill going: a cancelled one never gives the pool its permits back.
            connections.warmup().cache().timeout(deadline, Mono.empty()).block();
        } catch (RuntimeException e) {
            close();
            throw failure(e).onOpening(database);
        }
    }

    @Override
    public void execute(Query query, Callback callback) {
        Callback call = watchdog.watch(callback);
        if (call != null) {
            Mono.usingWhen(connections.create(), connection -> run(connection, query), Connection::close)
                    .subscribe(call::succeeded, e -> call.failed(failure(e)));
        }
    }

    private static Mono<Rows> run(Connection connection, Query query) {
        if (query instanceof Query.Statement statement) {
            return read(
                    bind(connection.createStatement(statement.sql().numbered()), statement.values()), statement.sql());
        }
        if (query instanceof Query.Transaction transaction) {
            // The pool rolls back a transaction that is still open when its connection returns.
            return Mono.from(connection.beginTransaction())
                    .thenMany(Flux.fromIterable(transaction.statements()).concatMap(step -> run(connection, step)))
                    .last()
                    .delayUntil(rows -> connection.commitTransaction());
        }
        Query.Batch batch = (Query.Batch) query;
        Statement statement = connection.createStatement(batch.sql().numbered());
        for (int row = 0; row < batch.rows().size(); row++) {
            bind(row == 0 ? statement : statement.add(), batch.rows().get(row));
        }
        return read(statement, batch.sql());
    }

    private static Statement bind(Statement statement, List<?> values) {
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            statement.bind(i, value != null ? value : Parameters.in(Object.class));
        }
        return statement;
    }

    /** A result gives either its rows or its count, and must be asked for one of them. */
    private static Mono<Rows> read(Statement statement, Sql sql) {
        Flux<Result> results = Flux.from(statement.execute());
        if (!sql.returnsRows()) {
            return results.flatMap(Result::getRowsUpdated)
                    .reduce(0L, Long::sum)
                    .map(count -> new Rows(count.intValue(), List.of()));
        }
        List<@Nullable Object> values = new ArrayList<>(1);
        return results.flatMap(result -> result.map((row, columns) -> decode(row, columns, values)))
                .count()
                .map(count -> new Rows(count.intValue(), values));
    }

    private static Row decode(Row row, RowMetadata columns, List<@Nullable Object> values) {
        int count = columns.getColumnMetadatas().size();
        for (int column = 0; column < count; column++) {
            values.add(row.get(column));
        }
        return row;
    }

    private static DatabaseException failure(Throwable e) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof R2dbcException refusal && refusal.getSqlState() != null) {
                return DatabaseException.of(refusal.getSqlState(), refusal);
            }
        }
        return DatabaseException.of(null, requireNonNullElse(e.getCause(), e));
    }

    @Override
    public Setup setup() {
        return setup;
    }

    @Override
    public void close() {
        watchdog.close();
        Lifecycle.awaitClosing(connections.disposeLater().toFuture());
        Lifecycle.awaitClosing(
                loops.disposeLater(Duration.ZERO, Lifecycle.CLOSE_STEP).toFuture());
    }
}
