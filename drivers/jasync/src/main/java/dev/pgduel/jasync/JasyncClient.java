package dev.pgduel.jasync;

import static java.util.Objects.requireNonNullElse;

import com.github.jasync.sql.db.Connection;
import com.github.jasync.sql.db.QueryResult;
import com.github.jasync.sql.db.RowData;
import com.github.jasync.sql.db.pool.ConnectionPool;
import com.github.jasync.sql.db.postgresql.exceptions.GenericDatabaseException;
import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.InteractiveTransaction;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.Sql;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Watchdog;
import io.netty.channel.EventLoopGroup;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Borrows a connection for each call. */
final class JasyncClient implements Client.Async {
    private final ConnectionPool<?> pool;
    private final EventLoopGroup loops;
    private final Watchdog watchdog;
    private final Setup setup;

    JasyncClient(ConnectionPool<?> pool, EventLoopGroup loops, Watchdog watchdog, Setup setup) {
        this.pool = pool;
        this.loops = loops;
        this.watchdog = watchdog;
        this.setup = setup;
    }

    @Override
    public void execute(Query query, Callback callback) {
        start(() -> run(query), callback);
    }

    @Override
    public void transact(InteractiveTransaction transaction, Callback callback) {
        start(() -> run(transaction), callback);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    private void start(Supplier<CompletableFuture<Rows>> work, Callback callback) {
        Callback call = watchdog.watch(callback);
        if (call != null) {
            work.get().whenComplete((rows, e) -> {
                if (e == null) {
                    call.succeeded(rows);
                } else {
                    call.failed(failure(e));
                }
            });
        }
    }

    private CompletableFuture<Rows> run(InteractiveTransaction transaction) {
        return pool.inTransaction(connection -> from(transaction.first(), transaction, connection));
    }

    private static CompletableFuture<Rows> from(
            Query.Statement statement, InteractiveTransaction transaction, Connection connection) {
        return send(connection, statement).thenCompose(reply -> {
            Query.Statement next = transaction.after(reply);
            return next == null ? CompletableFuture.completedFuture(reply) : from(next, transaction, connection);
        });
    }

    private CompletableFuture<Rows> run(Query query) {
        if (query instanceof Query.Statement statement) {
            return send(pool, statement);
        }
        if (query instanceof Query.Transaction transaction) {
            return run(InteractiveTransaction.of(transaction));
        }
        // jasync has no batches, so each row is a round trip.
        Query.Batch batch = (Query.Batch) query;
        return together(batch.rows().stream()
                .map(row -> new Query.Statement(batch.sql(), row))
                .toList());
    }

    private CompletableFuture<Rows> together(List<Query.Statement> statements) {
        return pool.inTransaction(connection -> {
            CompletableFuture<Rows> reply = send(connection, statements.get(0));
            for (Query.Statement statement : statements.subList(1, statements.size())) {
                reply = reply.thenCompose(earlier -> send(connection, statement).thenApply(earlier::followedBy));
            }
            return reply;
        });
    }

    private static CompletableFuture<Rows> send(Connection connection, Query.Statement statement) {
        Sql sql = statement.sql();
        List<@Nullable Object> values = new ArrayList<>(sql.placeholders());
        for (int placeholder = 0; placeholder < sql.placeholders(); placeholder++) {
            Object value = statement.values().get(sql.parameterAt(placeholder));
            // jasync sends every value as text, and its own encoder fails on a time with an offset.
            values.add(value instanceof OffsetTime ? value.toString() : value);
        }
        return connection.sendPreparedStatement(sql.jdbc(), values).thenApply(JasyncClient::read);
    }

    private static Rows read(QueryResult result) {
        List<@Nullable Object> values = new ArrayList<>(1);
        for (RowData row : result.getRows()) {
            values.addAll(row);
        }
        return new Rows(
                Math.max((int) result.getRowsAffected(), result.getRows().size()), values);
    }

    private static DatabaseException failure(Throwable e) {
        Throwable cause = e instanceof CompletionException ? requireNonNullElse(e.getCause(), e) : e;
        if (cause instanceof GenericDatabaseException refusal) {
            return new DatabaseException(
                    refusal.getSQLState(), refusal.getErrorMessage().getMessage(), refusal);
        }
        return DatabaseException.of(cause instanceof TimeoutException ? DatabaseException.DEADLINE : null, cause);
    }

    @Override
    public Optional<Executor> eventLoops() {
        return Optional.of(loops);
    }

    @Override
    public Setup setup() {
        return setup;
    }

    @Override
    public void close() {
        watchdog.close();
        Lifecycle.awaitClosing(pool.disconnect());
        Lifecycle.closeApart(
                () -> loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly());
    }
}
