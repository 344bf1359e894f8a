package dev.pgduel.vertx;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.api.SteppedTransaction.End;
import dev.pgduel.api.Value;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Watchdog;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps its connections and its calls on their own event loop, as verticles would, so a reply never changes thread. */
final class VertxClient implements Client.Async {
    private final Vertx vertx;
    private final EventLoops loops;
    private final Watchdog watchdog;
    private final Setup setup;
    private final AtomicBoolean closed = new AtomicBoolean();

    VertxClient(Vertx vertx, EventLoops loops, Watchdog watchdog, Setup setup) {
        this.vertx = vertx;
        this.loops = loops;
        this.watchdog = watchdog;
        this.setup = setup;
    }

    @Override
    public void execute(Query query, Callback callback) {
        start(loop -> run(loop, query), VertxClient::read, callback);
    }

    @Override
    public boolean playsSteps() {
        return true;
    }

    @Override
    public void play(SteppedTransaction transaction, Callback callback) {
        start(
                loop -> loop.pool().withConnection(connection -> play(loop, connection, transaction)),
                ended -> transaction.reply(),
                callback);
    }

    @Override
    public Object bindable(Object value) {
        return VertxValues.bindable(value);
    }

    @Override
    public Object portable(Object decoded, boolean isJson) {
        return VertxValues.portable(decoded, isJson);
    }

    private <T> void start(Function<EventLoops.Loop, Future<T>> work, Function<T, Rows> reader, Callback callback) {
        Callback call = watchdog.watch(callback);
        if (call == null) {
            return;
        }
        EventLoops.Loop current = loops.current();
        if (current != null) {
            answer(work.apply(current), reader, call);
        } else {
            EventLoops.Loop next = loops.next();
            next.context().runOnContext(ignored -> answer(work.apply(next), reader, call));
        }
    }

    private static <T> void answer(Future<T> sent, Function<T, Rows> reader, Callback call) {
        sent.onComplete((results, e) -> {
            if (e == null) {
                call.succeeded(reader.apply(results));
            } else {
                call.failed(DatabaseException.of(e instanceof PgException refusal ? refusal.getSqlState() : null, e));
            }
        });
    }

    /** Works like {@code withTransaction}, but can roll back without failing. */
    private static Future<Void> play(EventLoops.Loop loop, SqlConnection connection, SteppedTransaction steps) {
        return connection.begin().compose(transaction -> {
            Future<?> options = setMode(connection, steps.mode());
            return Future.succeededFuture()
                    .compose(begun -> takeSteps(loop, connection, steps))
                    .compose(options::map)
                    .compose(
                            end -> end == End.COMMIT ? transaction.commit() : transaction.rollback(),
                            failure -> transaction.rollback().transform(ended -> Future.failedFuture(failure)));
        });
    }

    /** The library's BEGIN takes no options. They leave together with the first statement, and so cost no round trip. */
    private static Future<?> setMode(SqlConnection connection, SteppedTransaction.Mode mode) {
        return mode.equals(SteppedTransaction.Mode.DEFAULT)
                ? Future.succeededFuture()
                : connection
                        .query("SET TRANSACTION"
                                + (mode.isolation() == SteppedTransaction.Isolation.DEFAULT
                                        ? ""
                                        : " ISOLATION LEVEL " + mode.isolation().sql())
                                + (mode.readOnly() ? " READ ONLY" : ""))
                        .execute();
    }

    private static Future<End> takeSteps(EventLoops.Loop loop, SqlConnection connection, SteppedTransaction steps) {
        SteppedTransaction.Step step = steps.next();
        if (step instanceof End end) {
            return Future.succeededFuture(end);
        }
        Future<?> done = Future.succeededFuture();
        if (step instanceof SteppedTransaction.Send send) {
            for (Query query : send.queries()) {
                Future<RowSet<Row>> sent = send(connection, query);
                done = done.compose(earlier -> sent).map(results -> {
                    steps.took(read(results));
                    return results;
                });
            }
        } else {
            done = Future.fromCompletionStage(((SteppedTransaction.Pause) step).elapsed(), loop.context());
        }
        return done.compose(last -> takeSteps(loop, connection, steps));
    }

    private Future<RowSet<Row>> run(EventLoops.Loop loop, Query query) {
        return query instanceof Query.Transaction transaction
                ? loop.pool().withTransaction(connection -> run(connection, transaction.statements()))
                : send(loop.client(), query);
    }

    private static Future<RowSet<Row>> send(SqlClient on, Query query) {
        if (query instanceof Query.Statement statement) {
            return run(on, statement);
        }
        Query.Batch batch = (Query.Batch) query;
        return on.preparedQuery(batch.sql().numbered())
                .executeBatch(batch.rows().stream().map(VertxClient::tuple).toList());
    }

    /** Pipelined, the statements all leave at once; otherwise each waits for the one before. */
    private Future<RowSet<Row>> run(SqlClient connection, List<Query.Statement> statements) {
        Future<RowSet<Row>> last = run(connection, statements.get(0));
        for (Query.Statement statement : statements.subList(1, statements.size())) {
            Future<RowSet<Row>> sent = setup.pipelined() ? run(connection, statement) : null;
            last = last.compose(previous -> sent != null ? sent : run(connection, statement));
        }
        return last;
    }

    private static Future<RowSet<Row>> run(SqlClient on, Query.Statement statement) {
        return on.preparedQuery(statement.sql().numbered()).execute(tuple(statement.values()));
    }

    /** Vert.x writes into a tuple. Given a list that refuses, it pays for an exception on every call. */
    private static Tuple tuple(List<?> values) {
        Object[] own = values.toArray();
        for (int i = 0; i < own.length; i++) {
            if (own[i] instanceof Value || own[i] instanceof byte[]) {
                own[i] = VertxValues.bindable(own[i]);
            }
        }
        return Tuple.wrap(own);
    }

    private static Rows read(RowSet<Row> first) {
        List<@Nullable Object> values = new ArrayList<>(first.size());
        int count = 0;
        for (RowSet<Row> results = first; results != null; results = results.next()) {
            count += Math.max(results.rowCount(), results.size());
            for (Row row : results) {
                for (int column = 0; column < row.size(); column++) {
                    values.add(row.getValue(column));
                }
            }
        }
        return new Rows(count, values);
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
        if (closed.getAndSet(true)) {
            return;
        }
        watchdog.close();
        Lifecycle.awaitClosing(loops.close().toCompletionStage());
        Lifecycle.awaitClosing(vertx.close().toCompletionStage());
    }
}
