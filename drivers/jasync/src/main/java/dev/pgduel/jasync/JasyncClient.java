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
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.Sql;
import dev.pgduel.api.SteppedTransaction;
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
    public boolean playsSteps() {
        return true;
    }

    @Override
    public void play(SteppedTransaction transaction, Callback callback) {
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

    private CompletableFuture<Rows> run(Query query) {
        return query instanceof Query.Statement statement ? send(pool, statement) : run(SteppedTransaction.of(query));
    }

    /** jasync's transactions have no options, and roll back only when their work fails. */
    private CompletableFuture<Rows> run(SteppedTransaction transaction) {
        SteppedTransaction.Mode mode = transaction.mode();
        String options = (mode.isolation() == SteppedTransaction.Isolation.DEFAULT
                        ? ""
                        : " isolation level " + mode.isolation().sql())
                + (mode.readOnly() ? " read only" : "");
        return pool.inTransaction(connection -> options.isEmpty()
                        ? takeSteps(transaction, connection)
                        : connection
                                .sendQuery("set transaction" + options)
                                .thenCompose(done -> takeSteps(transaction, connection)))
                .exceptionallyCompose(e -> e instanceof Rollback || e.getCause() instanceof Rollback
                        ? CompletableFuture.completedFuture(transaction.reply())
                        : CompletableFuture.failedFuture(e));
    }

    private static final class Rollback extends RuntimeException {
        private static final long serialVersionUID = 1;

        Rollback() {
            super(null, null, false, false);
        }
    }

    private static CompletableFuture<Rows> takeSteps(SteppedTransaction transaction, Connection connection) {
        return CompletableFuture.completedFuture(transaction)
                .thenApply(SteppedTransaction::next)
                .thenCompose(step -> {
                    if (step instanceof SteppedTransaction.End end) {
                        return end == SteppedTransaction.End.COMMIT
                                ? CompletableFuture.completedFuture(transaction.reply())
                                : CompletableFuture.failedFuture(new Rollback());
                    }
                    CompletableFuture<?> done = step instanceof SteppedTransaction.Pause pause
                            ? pause.elapsed().toCompletableFuture()
                            : CompletableFuture.completedFuture(step);
                    for (Query query :
                            step instanceof SteppedTransaction.Send sending ? sending.queries() : List.<Query>of()) {
                        done = done.thenCompose(earlier -> sendAll(connection, query))
                                .thenAccept(transaction::took);
                    }
                    return done.thenCompose(taken -> takeSteps(transaction, connection));
                });
    }

    /** jasync has no batches, so each row of one is a round trip. */
    private static CompletableFuture<Rows> sendAll(Connection connection, Query query) {
        if (!(query instanceof Query.Batch batch)) {
            return send(connection, (Query.Statement) query);
        }
        CompletableFuture<Rows> reply = CompletableFuture.completedFuture(new Rows(0, List.of()));
        for (List<?> row : batch.rows()) {
            reply = reply.thenCompose(earlier ->
                    send(connection, new Query.Statement(batch.sql(), row)).thenApply(earlier::followedBy));
        }
        return reply;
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
