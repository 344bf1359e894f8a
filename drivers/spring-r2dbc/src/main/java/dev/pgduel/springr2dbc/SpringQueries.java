package dev.pgduel.springr2dbc;

import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.r2dbc.pool.PlainQueries;
import dev.pgduel.r2dbc.pool.Queries;
import io.r2dbc.pool.ConnectionPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import reactor.core.publisher.Mono;

/** Runs every query through {@code DatabaseClient}, and every transaction through Spring's transaction manager. */
final class SpringQueries implements Queries {
    private final DatabaseClient client;
    private final R2dbcTransactionManager manager;
    private final boolean readOnly;
    private final Map<SteppedTransaction.Mode, TransactionalOperator> transactions = new ConcurrentHashMap<>();

    /** Spring names the mode in every BEGIN, which overrides the session's default, so it has to be told that. */
    SpringQueries(ConnectionPool pool, boolean readOnly) {
        client = DatabaseClient.create(pool);
        manager = new R2dbcTransactionManager(pool);
        this.readOnly = readOnly;
    }

    /** Builds the operator that {@code @Transactional} uses for these options. */
    private TransactionalOperator operator(SteppedTransaction.Mode mode) {
        DefaultTransactionDefinition definition = new DefaultTransactionDefinition();
        definition.setReadOnly(readOnly || mode.readOnly());
        definition.setIsolationLevelName("ISOLATION_" + mode.isolation().name());
        return TransactionalOperator.create(manager, definition);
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
    private Mono<Rows> send(Query query) {
        return query instanceof Query.Batch batch
                ? client.inConnection(connection -> PlainQueries.send(connection, batch))
                : run((Query.Statement) query);
    }

    @Override
    public Mono<Rows> run(SteppedTransaction transaction) {
        return transactions
                .computeIfAbsent(transaction.mode(), this::operator)
                .execute(status -> Mono.defer(() -> Queries.takeSteps(transaction, this::send))
                        .map(end -> {
                            if (end == SteppedTransaction.End.ROLLBACK) {
                                status.setRollbackOnly();
                            }
                            return transaction.reply();
                        }))
                .singleOrEmpty();
    }
}
