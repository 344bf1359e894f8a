package dev.pgduel.jdbc;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import dev.pgduel.api.SteppedTransaction;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs each kind of query on one JDBC connection. */
public final class Statements {
    private Statements() {}

    /** Runs a query, and rolls back a transaction that fails. */
    public static Rows run(Connection connection, Query query) throws SQLException {
        if (query instanceof Query.Statement statement) {
            return statement(connection, statement);
        }
        // Left to itself, pgjdbc commits a long batch in parts.
        return run(connection, SteppedTransaction.of(query));
    }

    private static Rows statement(Connection connection, Query.Statement statement) throws SQLException {
        try (PreparedStatement prepared =
                connection.prepareStatement(statement.sql().jdbc())) {
            bind(prepared, statement.sql(), statement.values());
            if (!prepared.execute()) {
                return new Rows(prepared.getUpdateCount(), List.of());
            }
            try (ResultSet results = prepared.getResultSet()) {
                return read(results);
            }
        }
    }

    /** Decodes every column of every row. */
    public static Rows read(ResultSet results) throws SQLException {
        int columns = results.getMetaData().getColumnCount();
        List<@Nullable Object> values = new ArrayList<>(columns);
        int count = 0;
        for (; results.next(); count++) {
            for (int column = 1; column <= columns; column++) {
                values.add(JdbcValues.read(results, column));
            }
        }
        return new Rows(count, values);
    }

    /** The reply to a batch. A rewritten insert reports no count for its rows, each of which is one. */
    public static Rows affected(int[] counts) {
        return new Rows(
                Arrays.stream(counts).map(count -> count < 0 ? 1 : count).sum(), List.of());
    }

    /** Sends one statement or one batch. */
    public interface Sender<E extends Exception> {
        Rows send(Query query) throws E;
    }

    /** Takes the steps of a transaction that has begun, one query after the other, and says whether to commit. */
    public static <E extends Exception> boolean takeSteps(SteppedTransaction transaction, Sender<E> sender) throws E {
        while (true) {
            SteppedTransaction.Step step = transaction.next();
            if (step instanceof SteppedTransaction.Send send) {
                for (Query query : send.queries()) {
                    transaction.took(sender.send(query));
                }
            } else if (step instanceof SteppedTransaction.Pause pause) {
                pause.await();
            } else {
                return step == SteppedTransaction.End.COMMIT;
            }
        }
    }

    /** JDBC's number for an isolation level. The session's is -1, as in Spring. */
    public static int level(SteppedTransaction.Isolation isolation) {
        return switch (isolation) {
            case DEFAULT -> -1;
            case READ_UNCOMMITTED -> Connection.TRANSACTION_READ_UNCOMMITTED;
            case READ_COMMITTED -> Connection.TRANSACTION_READ_COMMITTED;
            case REPEATABLE_READ -> Connection.TRANSACTION_REPEATABLE_READ;
            case SERIALIZABLE -> Connection.TRANSACTION_SERIALIZABLE;
        };
    }

    /** The pool restores auto-commit and the transaction's options when the connection returns to it. */
    static Rows run(Connection connection, SteppedTransaction transaction) throws SQLException {
        if (transaction.mode().isolation() != SteppedTransaction.Isolation.DEFAULT) {
            connection.setTransactionIsolation(level(transaction.mode().isolation()));
        }
        if (transaction.mode().readOnly()) {
            connection.setReadOnly(true);
        }
        connection.setAutoCommit(false);
        try {
            if (takeSteps(transaction, query -> send(connection, query))) {
                connection.commit();
            } else {
                connection.rollback();
            }
            return transaction.reply();
        } catch (SQLException | RuntimeException e) {
            try {
                connection.rollback();
            } catch (SQLException lost) {
                e.addSuppressed(lost);
            }
            throw e;
        }
    }

    private static Rows send(Connection connection, Query query) throws SQLException {
        return query instanceof Query.Batch batch
                ? batch(connection, batch)
                : statement(connection, (Query.Statement) query);
    }

    private static Rows batch(Connection connection, Query.Batch batch) throws SQLException {
        try (PreparedStatement prepared = prepareBatch(connection, batch.sql())) {
            return runBatch(prepared, batch);
        }
    }

    /** JDBC gives the rows of a batch's RETURNING as its generated keys. */
    public static PreparedStatement prepareBatch(Connection connection, Sql sql) throws SQLException {
        return sql.returnsRows()
                ? connection.prepareStatement(sql.jdbc(), Statement.RETURN_GENERATED_KEYS)
                : connection.prepareStatement(sql.jdbc());
    }

    /** Takes a statement from {@link #prepareBatch}. */
    public static Rows runBatch(PreparedStatement prepared, Query.Batch batch) throws SQLException {
        for (List<?> values : batch.rows()) {
            bind(prepared, batch.sql(), values);
            prepared.addBatch();
        }
        int[] counts = prepared.executeBatch();
        if (!batch.sql().returnsRows()) {
            return affected(counts);
        }
        try (ResultSet keys = prepared.getGeneratedKeys()) {
            return read(keys);
        }
    }

    private static void bind(PreparedStatement prepared, Sql sql, List<?> values) throws SQLException {
        for (int placeholder = 0; placeholder < sql.placeholders(); placeholder++) {
            JdbcValues.bind(prepared, placeholder + 1, values.get(sql.parameterAt(placeholder)));
        }
    }

    /** The failure of pgjdbc or of a pool, which may be wrapped in a framework's own exception. */
    public static DatabaseException failure(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException e) {
                // Agroal has no class for a wait that timed out.
                boolean late = e instanceof SQLTransientConnectionException
                        || e.getCause() instanceof SocketTimeoutException
                        || (e.getSQLState() == null
                                && String.valueOf(e.getMessage()).matches("(?is).*acquisition timeout.*"));
                return DatabaseException.of(late ? DatabaseException.DEADLINE : e.getSQLState(), e);
            }
        }
        return DatabaseException.of(null, thrown);
    }
}
