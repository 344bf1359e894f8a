package dev.pgduel.springr2dbc;

import dev.pgduel.api.InteractiveTransaction;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.r2dbc.pool.PlainQueries;
import dev.pgduel.r2dbc.pool.Queries;
import io.r2dbc.pool.ConnectionPool;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import reactor.core.publisher.Mono;

/** Runs every query through {@code DatabaseClient}, and every transaction through Spring's transaction manager. */
final class SpringQueries implements Queries {
    private final DatabaseClient client;
    private final TransactionalOperator transactions;

    /** Spring names the mode in every BEGIN, which overrides the session's default, so it has to be told that. */
    SpringQueries(ConnectionPool pool, boolean readOnly) {
        client = DatabaseClient.create(pool);
        DefaultTransactionDefinition definition = new DefaultTransactionDefinition();
        definition.setReadOnly(readOnly);
        transactions = TransactionalOperator.create(new R2dbcTransactionManager(pool), definition);
    }

    @Override
    public Mono<Rows> run(Query.Statement statement) {
        DatabaseClient.GenericExecuteSpec bound = client.sql(statement.sql().numbered());
        for (int i = 0; i < statement.values().size(); i++) {
            bound = bound.bind(i, Queries.bindable(statement.values().get(i)));
        }
        if (!statement.sql().returnsRows()) {
            return bound.fetch().rowsUpdated().map(count -> new Rows(count.intValue(), List.of()));
        }
        List<@Nullable Object> values = new ArrayList<>(1);
        return bound.map((row, columns) -> Queries.decode(row, columns, values))
                .all()
                .count()
                .map(count -> new Rows(count.intValue(), values));
    }

    /** {@code DatabaseClient} has no batches of its own, and lends its connection for them. */
    @Override
    public Mono<Rows> run(Query.Batch batch) {
        return transactions.transactional(client.inConnection(connection -> PlainQueries.send(connection, batch)));
    }

    @Override
    public Mono<Rows> run(InteractiveTransaction transaction) {
        return transactions.transactional(Queries.from(transaction.first(), transaction, this::run));
    }
}
