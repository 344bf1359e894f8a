package dev.pgduel.springjdbc;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.api.Value;
import dev.pgduel.jdbc.JdbcValues;
import dev.pgduel.jdbc.PgjdbcSource;
import dev.pgduel.jdbc.PooledClient;
import dev.pgduel.jdbc.Statements;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.core.NestedRuntimeException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.PreparedStatementCreator;
import org.springframework.jdbc.core.SqlTypeValue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs every query through {@code JdbcClient}, and every transaction through Spring's transaction manager. */
final class SpringJdbcClient extends PooledClient {
    private final JdbcTemplate template;
    private final JdbcClient jdbc;
    private final JdbcTransactionManager manager;
    private final Map<SteppedTransaction.Mode, TransactionTemplate> transactions = new ConcurrentHashMap<>();

    SpringJdbcClient(HikariDataSource pool, PgjdbcSource source) {
        super(pool, pool::close, pool.getMaximumPoolSize(), source);
        template = new JdbcTemplate(pool);
        jdbc = JdbcClient.create(template);
        manager = new JdbcTransactionManager(pool);
    }

    @Override
    public Rows execute(Query query) {
        return query instanceof Query.Statement statement
                ? translated(() -> run(statement))
                : play(SteppedTransaction.of(query));
    }

    @Override
    public Rows play(SteppedTransaction transaction) {
        return translated(() -> requireNonNull(
                transactions.computeIfAbsent(transaction.mode(), this::template).execute(status -> {
                    if (!Statements.takeSteps(transaction, this::send)) {
                        status.setRollbackOnly();
                    }
                    return transaction.reply();
                })));
    }

    /** Builds the template that {@code @Transactional} uses for these options. */
    private TransactionTemplate template(SteppedTransaction.Mode mode) {
        TransactionTemplate with = new TransactionTemplate(manager);
        with.setReadOnly(mode.readOnly());
        with.setIsolationLevel(Statements.level(mode.isolation()));
        return with;
    }

    private Rows run(Query.Statement statement) {
        JdbcClient.StatementSpec bound =
                jdbc.sql(statement.sql().jdbc()).params(inOrder(statement.sql(), statement.values()));
        return statement.sql().returnsRows() ? bound.query(Statements::read) : new Rows(bound.update(), List.of());
    }

    /** {@code JdbcClient} leaves batches to the template beneath it. */
    private Rows run(Query.Batch batch) {
        if (batch.sql().returnsRows()) {
            // The template's own batch with keys gives them as maps, which would lose a column whose name repeats.
            return requireNonNull(template.execute(
                    (PreparedStatementCreator) connection -> Statements.prepareBatch(connection, batch.sql()),
                    prepared -> Statements.runBatch(prepared, batch)));
        }
        List<Object[]> rows =
                batch.rows().stream().map(row -> inOrder(batch.sql(), row)).toList();
        return Statements.affected(template.batchUpdate(batch.sql().jdbc(), rows));
    }

    private static Object[] inOrder(Sql sql, List<?> values) {
        Object[] ordered = new Object[sql.placeholders()];
        Arrays.setAll(ordered, placeholder -> {
            Object value = values.get(sql.parameterAt(placeholder));
            return value instanceof Value
                    ? (SqlTypeValue) (prepared, index, type, name) -> JdbcValues.bind(prepared, index, value)
                    : value;
        });
        return ordered;
    }

    private static Rows translated(Supplier<Rows> work) {
        try {
            return work.get();
        } catch (NestedRuntimeException e) {
            throw Statements.failure(e);
        }
    }

    private Rows send(Query query) {
        return query instanceof Query.Batch batch ? run(batch) : run((Query.Statement) query);
    }
}
