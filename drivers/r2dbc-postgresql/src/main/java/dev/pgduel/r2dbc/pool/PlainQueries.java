package dev.pgduel.r2dbc.pool;

import dev.pgduel.api.InteractiveTransaction;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Borrows a connection for each call, and uses the R2DBC interface directly. */
public record PlainQueries(ConnectionPool pool) implements Queries {
    @Override
    public Mono<Rows> run(Query.Statement statement) {
        return Mono.usingWhen(pool.create(), connection -> send(connection, statement), Connection::close);
    }

    @Override
    public Mono<Rows> run(Query.Batch batch) {
        return together(connection -> send(connection, batch));
    }

    @Override
    public Mono<Rows> run(InteractiveTransaction transaction) {
        return together(
                connection -> Queries.from(transaction.first(), transaction, statement -> send(connection, statement)));
    }

    /** The pool rolls back a transaction that is still open when its connection returns. */
    private Mono<Rows> together(Function<Connection, Mono<Rows>> work) {
        return Mono.usingWhen(
                pool.create(),
                connection -> Mono.from(connection.beginTransaction())
                        .then(work.apply(connection))
                        .delayUntil(rows -> connection.commitTransaction()),
                Connection::close);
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
