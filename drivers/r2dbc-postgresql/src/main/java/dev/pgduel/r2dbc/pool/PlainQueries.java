package dev.pgduel.r2dbc.pool;

import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import dev.pgduel.api.SteppedTransaction;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.postgresql.api.PostgresTransactionDefinition;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.IsolationLevel;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Borrows a connection for each call, and uses the R2DBC interface directly. */
public record PlainQueries(ConnectionPool pool) implements Queries {
    @Override
    public Mono<Rows> run(Query.Statement statement) {
        return Mono.usingWhen(pool.create(), connection -> send(connection, statement), Connection::close);
    }

    /** The pool rolls back a transaction that is still open when its connection returns. */
    @Override
    public Mono<Rows> run(SteppedTransaction transaction) {
        return Mono.usingWhen(
                pool.create(),
                connection -> Mono.from(begin(connection, transaction.mode()))
                        .then(Mono.defer(() -> Queries.takeSteps(
                                transaction,
                                query -> query instanceof Query.Batch batch
                                        ? send(connection, batch)
                                        : send(connection, (Query.Statement) query))))
                        .delayUntil(end -> end == SteppedTransaction.End.COMMIT
                                ? connection.commitTransaction()
                                : connection.rollbackTransaction())
                        .map(end -> transaction.reply()),
                Connection::close);
    }

    /** Begins a transaction. It never asks for READ WRITE, which would override a read-only session. */
    private static Publisher<Void> begin(Connection connection, SteppedTransaction.Mode mode) {
        if (mode.isolation() == SteppedTransaction.Isolation.DEFAULT) {
            return mode.readOnly()
                    ? connection.beginTransaction(PostgresTransactionDefinition.mutability(false))
                    : connection.beginTransaction();
        }
        PostgresTransactionDefinition level = PostgresTransactionDefinition.from(
                IsolationLevel.valueOf(mode.isolation().sql()));
        return connection.beginTransaction(mode.readOnly() ? level.readOnly() : level);
    }

    private static Mono<Rows> send(Connection connection, Query.Statement statement) {
        return read(bind(connection.createStatement(statement.sql().numbered()), statement.values()), statement.sql());
    }

    /** Sends a batch on a connection that the caller holds. */
    public static Mono<Rows> send(Connection connection, Query.Batch batch) {
        Statement statement = connection.createStatement(batch.sql().numbered());
        for (int row = 0; row < batch.rows().size(); row++) {
            bind(row == 0 ? statement : statement.add(), batch.rows().get(row));
        }
        return read(statement, batch.sql());
    }

    private static Statement bind(Statement statement, List<?> values) {
        for (int i = 0; i < values.size(); i++) {
            statement.bind(i, Queries.bindable(values.get(i)));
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
        return results.flatMap(result -> result.map((row, columns) -> Queries.decode(row, columns, values)))
                .count()
                .map(count -> new Rows(count.intValue(), values));
    }
}
