package dev.pgduel.springjdbc;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.pgduel.api.InteractiveTransaction;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import dev.pgduel.jdbc.PgjdbcSource;
import dev.pgduel.jdbc.PooledClient;
import dev.pgduel.jdbc.Statements;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.core.NestedRuntimeException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs every query through {@code JdbcClient}, and every transaction through Spring's transaction manager. */
final class SpringJdbcClient extends PooledClient {
    private final JdbcTemplate template;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    SpringJdbcClient(HikariDataSource pool, PgjdbcSource source) {
        super(pool, pool::close, pool.getMaximumPoolSize(), source);
        template = new JdbcTemplate(pool);
        jdbc = JdbcClient.create(template);
        transactions = new TransactionTemplate(new JdbcTransactionManager(pool));
    }

    @Override
    public Rows execute(Query query) {
        if (query instanceof Query.Transaction transaction) {
            return transact(InteractiveTransaction.of(transaction));
        }
        return translated(() -> query instanceof Query.Batch batch ? run(batch) : run((Query.Statement) query));
    }

    @Override
    public Rows transact(InteractiveTransaction transaction) {
        return translated(() -> requireNonNull(transactions.execute(status -> {
            Rows reply = run(transaction.first());
            for (Query.Statement next = transaction.after(reply); next != null; next = transaction.after(reply)) {
                reply = run(next);
            }
            return reply;
        })));
    }

    private Rows run(Query.Statement statement) {
        JdbcClient.StatementSpec bound =
                jdbc.sql(statement.sql().jdbc()).params(inOrder(statement.sql(), statement.values()));
        return statement.sql().returnsRows() ? bound.query(Statements::read) : new Rows(bound.update(), List.of());
    }

    /** {@code JdbcClient} leaves batches to the template beneath it. */
    private Rows run(Query.Batch batch) {
        List<Object[]> rows =
                batch.rows().stream().map(row -> inOrder(batch.sql(), row)).toList();
        return Statements.affected(requireNonNull(
                transactions.execute(status -> template.batchUpdate(batch.sql().jdbc(), rows))));
    }

    private static Object[] inOrder(Sql sql, List<?> values) {
        Object[] ordered = new Object[sql.placeholders()];
        Arrays.setAll(ordered, placeholder -> values.get(sql.parameterAt(placeholder)));
        return ordered;
    }

    private static Rows translated(Supplier<Rows> work) {
        try {
            return work.get();
        } catch (NestedRuntimeException e) {
            throw Statements.failure(e);
        }
    }
}
