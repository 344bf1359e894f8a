package dev.pgduel.pgadba;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.Value;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Threads;
import dev.pgduel.api.adapter.Watchdog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.postgresql.adba.execution.DefaultNioLoop;

/** Gives calls to its sessions in turn, and each session pipelines them. */
final class PgadbaClient implements Client.Async {
    private static final Query.Statement BEGIN = Query.Statement.of("begin");
    private static final Query.Statement COMMIT = Query.Statement.of("commit");

    private final DefaultNioLoop loop = new DefaultNioLoop();
    private final CompletableFuture<Void> loopEnded;
    private final Database database;
    private final Watchdog watchdog;
    private final Setup setup;
    private final Map<Integer, Line> lines = new HashMap<>();
    private int next;

    PgadbaClient(Database database, Watchdog watchdog, Setup setup) {
        this.database = database;
        this.watchdog = watchdog;
        this.setup = setup;
        loopEnded = CompletableFuture.runAsync(
                loop,
                task -> Threads.factory("pgduel-adba", false).newThread(task).start());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    public void execute(Query query, Callback callback) {
        if (query instanceof Query.Statement statement) {
            statement.values().forEach(PgadbaClient::requireSendable);
        } else if (query instanceof Query.Batch batch) {
            batch.rows().forEach(row -> row.forEach(PgadbaClient::requireSendable));
        } else {
            ((Query.Transaction) query)
                    .statements()
                    .forEach(each -> each.values().forEach(PgadbaClient::requireSendable));
        }
        Callback call = watchdog.watch(callback);
        if (call != null) {
            send(query).whenComplete((rows, e) -> {
                if (e == null) {
                    call.succeeded(rows);
                } else {
                    call.failed(Line.failure(e));
                }
            });
        }
    }

    /** pgAdba would send an empty value as NULL, and fails on a type that Java has no class for. */
    private static void requireSendable(@Nullable Object value) {
        if (value instanceof Value || "".equals(value) || (value instanceof byte[] bytes && bytes.length == 0)) {
            throw new BadInputException("pgAdba cannot send "
                    + (value instanceof Value
                            ? "an array, JSON, an interval, an enum or a value such as infinity"
                            : "an empty value")
                    + ". Leave it out of this run.");
        }
    }

    /** One caller at a time, so that no other statement lands inside a transaction. */
    private synchronized CompletableFuture<Rows> send(Query query) {
        next = (next + 1) % setup.pool();
        Line line = lines.get(next);
        if (line == null || line.isBroken()) {
            line = new Line(database, loop);
            lines.put(next, line);
        }
        if (query instanceof Query.Statement statement) {
            return line.send(statement);
        }
        if (query instanceof Query.Transaction transaction) {
            return together(line, transaction.statements(), (earlier, later) -> later);
        }
        Query.Batch batch = (Query.Batch) query;
        return together(
                line,
                batch.rows().stream()
                        .map(row -> new Query.Statement(batch.sql(), row))
                        .toList(),
                Rows::followedBy);
    }

    /** The server turns the commit into a rollback if a statement before it has failed. */
    private static CompletableFuture<Rows> together(
            Line line, List<Query.Statement> statements, BiFunction<Rows, Rows, Rows> merge) {
        CompletableFuture<Rows> reply = line.send(BEGIN);
        for (Query.Statement statement : statements) {
            reply = reply.thenCombine(line.send(statement), merge);
        }
        return reply.thenCombine(line.send(COMMIT), (rows, committed) -> rows);
    }

    @Override
    public Setup setup() {
        return setup;
    }

    @Override
    public void close() {
        watchdog.close();
        loop.close();
        Lifecycle.awaitClosing(loopEnded);
        synchronized (this) {
            lines.values().forEach(Line::close);
        }
    }
}
