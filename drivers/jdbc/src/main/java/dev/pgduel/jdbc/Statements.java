package dev.pgduel.jdbc;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.InteractiveTransaction;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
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
        if (query instanceof Query.Transaction transaction) {
            return run(connection, InteractiveTransaction.of(transaction));
        }
        // Left to itself, pgjdbc commits a long batch in parts.
        return together(connection, () -> batch(connection, (Query.Batch) query));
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
                values.add(results.getObject(column));
            }
        }
        return new Rows(count, values);
    }

    /** The reply to a batch. A rewritten insert reports no count for its rows, each of which is one. */
    public static Rows affected(int[] counts) {
        return new Rows(
                Arrays.stream(counts).map(count -> count < 0 ? 1 : count).sum(), List.of());
    }

    /** The pool restores auto-commit when the connection returns to it. */
    static Rows run(Connection connection, InteractiveTransaction transaction) throws SQLException {
        return together(connection, () -> {
            Rows reply = statement(connection, transaction.first());
            for (Query.Statement next = transaction.after(reply); next != null; next = transaction.after(reply)) {
                reply = statement(connection, next);
            }
            return reply;
        });
    }

    private interface Work {
        Rows run() throws SQLException;
    }

    private static Rows together(Connection connection, Work work) throws SQLException {
        connection.setAutoCommit(false);
        try {
            Rows reply = work.run();
            connection.commit();
            return reply;
        } catch (SQLException | RuntimeException e) {
            try {
                connection.rollback();
            } catch (SQLException lost) {
                e.addSuppressed(lost);
            }
            throw e;
        }
    }

    private static Rows batch(Connection connection, Query.Batch batch) throws SQLException {
        try (PreparedStatement prepared =
                connection.prepareStatement(batch.sql().jdbc())) {
            for (List<?> values : batch.rows()) {
                bind(prepared, batch.sql(), values);
                prepared.addBatch();
            }
            return affected(prepared.executeBatch());
        }
    }

    private static void bind(PreparedStatement prepared, Sql sql, List<?> values) throws SQLException {
        for (int placeholder = 0; placeholder < sql.placeholders(); placeholder++) {
            prepared.setObject(placeholder + 1, values.get(sql.parameterAt(placeholder)));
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
