package dev.pgduel.pgjdbc;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.jdbc.JdbcValues;
import dev.pgduel.jdbc.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** One connection that every caller shares, with no pool: callers queue on the driver's own lock. It never reconnects. */
record SharedConnectionClient(Connection connection, boolean virtualThreads, Setup setup) implements Client.Blocking {
    static SharedConnectionClient open(DataSource source, Database database, boolean virtualThreads, Setup setup) {
        try {
            return new SharedConnectionClient(source.getConnection(), virtualThreads, setup);
        } catch (SQLException e) {
            throw Statements.failure(e).onOpening(database);
        }
    }

    @Override
    public Rows execute(Query query) {
        if (query instanceof Query.Transaction) {
            throw noTransactions();
        }
        try {
            return query instanceof Query.Batch ? batch(query) : Statements.run(connection, query);
        } catch (SQLException e) {
            throw Statements.failure(e);
        }
    }

    /** A batch is a transaction, so batches take turns. */
    private synchronized Rows batch(Query query) throws SQLException {
        try {
            return Statements.run(connection, query);
        } finally {
            connection.setAutoCommit(true);
        }
    }

    @Override
    public void close() {
        // Not abort(), which older releases cannot run on JDK 24 and later.
        Lifecycle.closeApart(this::disconnect);
    }

    private void disconnect() {
        try {
            connection.close();
        } catch (SQLException e) {
            // It is gone already.
        }
    }

    @Override
    public Rows play(SteppedTransaction transaction) {
        throw noTransactions();
    }

    @Override
    public Object bindable(Object value) {
        return JdbcValues.bindable(value);
    }

    @Override
    public Object portable(Object decoded, boolean isJson) {
        return JdbcValues.portable(decoded);
    }

    private static BadInputException noTransactions() {
        return new BadInputException(
                "On a shared connection a transaction would take in other callers' statements. Leave out shared=true.");
    }
}
