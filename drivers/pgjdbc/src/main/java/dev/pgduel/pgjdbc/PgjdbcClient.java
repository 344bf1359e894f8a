package dev.pgduel.pgjdbc;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.Sql;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Threads;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Borrows a connection for each call, as an application would. */
final class PgjdbcClient implements Client.Blocking {
    private final HikariDataSource connections;
    private final boolean virtualThreads;
    private final Setup setup;

    PgjdbcClient(HikariDataSource connections, boolean virtualThreads, Setup setup) {
        this.connections = connections;
        this.virtualThreads = virtualThreads;
        this.setup = setup;
    }

    @Override
    public Rows execute(Query query) {
        try (Connection connection = connections.getConnection()) {
            if (query instanceof Query.Statement statement) {
                return run(connection, statement);
            }
            if (query instanceof Query.Transaction transaction) {
                return run(connection, transaction);
            }
            return run(connection, (Query.Batch) query);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private static Rows run(Connection connection, Query.Statement statement) throws SQLException {
        try (PreparedStatement prepared =
                connection.prepareStatement(statement.sql().jdbc())) {
            bind(prepared, statement.sql(), statement.values());
            if (!prepared.execute()) {
                return new Rows(prepared.getUpdateCount(), List.of());
            }
            try (ResultSet results = prepared.getResultSet()) {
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
        }
    }

    /** HikariCP rolls back and restores auto-commit when the connection returns. */
    private static Rows run(Connection connection, Query.Transaction transaction) throws SQLException {
        connection.setAutoCommit(false);
        Rows last = null;
        for (Query.Statement statement : transaction.statements()) {
            last = run(connection, statement);
        }
        connection.commit();
        return requireNonNull(last);
    }

    private static Rows run(Connection connection, Query.Batch batch) throws SQLException {
        try (PreparedStatement prepared =
                connection.prepareStatement(batch.sql().jdbc())) {
            for (List<?> values : batch.rows()) {
                bind(prepared, batch.sql(), values);
                prepared.addBatch();
            }
            // A rewritten insert reports no count for its rows, each of which is one.
            int affected = Arrays.stream(prepared.executeBatch())
                    .map(count -> count < 0 ? 1 : count)
                    .sum();
            return new Rows(affected, List.of());
        }
    }

    private static void bind(PreparedStatement prepared, Sql sql, List<?> values) throws SQLException {
        for (int placeholder = 0; placeholder < sql.placeholders(); placeholder++) {
            prepared.setObject(placeholder + 1, values.get(sql.parameterAt(placeholder)));
        }
    }

    static DatabaseException failure(SQLException e) {
        boolean late = e instanceof SQLTransientConnectionException || e.getCause() instanceof SocketTimeoutException;
        return DatabaseException.of(late ? DatabaseException.DEADLINE : e.getSQLState(), e);
    }

    @Override
    public boolean virtualThreads() {
        return virtualThreads;
    }

    @Override
    public Setup setup() {
        return setup;
    }

    @Override
    public void close() {
        // HikariCP waits out a login to a stalled server. It is left to finish that alone: interrupted, it leaks a
        // thread.
        Lifecycle.awaitClosing(CompletableFuture.runAsync(
                connections::close,
                task -> Threads.factory("pgduel-close", false).newThread(task).start()));
    }
}
