package dev.pgduel.jdbc;

import dev.pgduel.api.Client;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.api.adapter.Lifecycle;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Borrows a connection from a pool for each call, as an application would. */
public class PooledClient implements Client.Blocking {
    private final DataSource pool;
    private final Runnable closePool;
    private final boolean virtualThreads;
    private final Setup setup;

    /** Takes the pool with the way to close it, and its size. */
    public PooledClient(DataSource pool, Runnable closePool, int size, PgjdbcSource source) {
        this.pool = pool;
        this.closePool = closePool;
        this.virtualThreads = source.virtualThreads();
        this.setup = source.setup(size);
    }

    @Override
    public Rows execute(Query query) {
        try (Connection connection = pool.getConnection()) {
            return Statements.run(connection, query);
        } catch (SQLException e) {
            throw Statements.failure(e);
        }
    }

    @Override
    public boolean playsSteps() {
        return true;
    }

    @Override
    public Object bindable(Object value) {
        return JdbcValues.bindable(value);
    }

    @Override
    public Object portable(Object decoded, boolean isJson) {
        return JdbcValues.portable(decoded);
    }

    @Override
    public Rows play(SteppedTransaction transaction) {
        try (Connection connection = pool.getConnection()) {
            return Statements.run(connection, transaction);
        } catch (SQLException e) {
            throw Statements.failure(e);
        }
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
        // A pool waits out a login to a stalled server. It is left to finish that alone: interrupted, it leaks a
        // thread.
        Lifecycle.closeApart(closePool);
    }
}
