package com.example;

import dev.pgduel.api.*;
import java.sql.*;
import java.util.*;
import java.util.concurrent.*;
import org.postgresql.ds.PGSimpleDataSource;

/** A driver of your own: pgjdbc behind a fair queue of connections. It runs single statements, and never reconnects. */
public class TinyDriver implements dev.pgduel.api.Driver {
    @Override
    public String name() {
        return "tiny";
    }

    @Override
    public Client open(Database database, Options options) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setServerNames(new String[] {database.host()});
        source.setPortNumbers(new int[] {database.port()});
        source.setDatabaseName(database.name());
        source.setUser(database.user());
        source.setPassword(database.password().reveal());
        source.setSslMode(Objects.toString(database.sslMode(), "prefer"));
        source.setSslRootCert(Objects.toString(database.rootCertificate(), null));
        source.setOptions(database.sessionOptions());
        source.setPrepareThreshold(options.namedStatements() ? 1 : 0);
        source.setSocketTimeout((int) options.deadline().toSeconds());
        int size = Objects.requireNonNullElse(options.pool(), 10);
        TinyClient client =
                new TinyClient(new ArrayBlockingQueue<>(size, true), new Setup(size, false, Map.of()), options);
        try {
            while (client.free.size() < size) {
                client.free.add(source.getConnection());
            }
            return client;
        } catch (SQLException e) {
            client.close();
            throw DatabaseException.of(e.getSQLState(), e).onOpening(database);
        }
    }

    private record TinyClient(BlockingQueue<Connection> free, Setup setup, Options options) implements Client.Blocking {
        @Override
        public Rows execute(Query query) {
            if (!(query instanceof Query.Statement statement)) {
                throw new BadInputException("This driver runs only single statements.");
            }
            Connection connection = borrow();
            try (PreparedStatement prepared =
                    connection.prepareStatement(statement.sql().jdbc())) {
                for (int i = 0; i < statement.sql().placeholders(); i++) {
                    prepared.setObject(
                            i + 1, statement.values().get(statement.sql().parameterAt(i)));
                }
                return prepared.execute()
                        ? read(prepared.getResultSet())
                        : new Rows(prepared.getUpdateCount(), List.of());
            } catch (SQLException e) {
                throw DatabaseException.of(e.getSQLState(), e);
            } finally {
                free.add(connection);
            }
        }

        private Connection borrow() {
            try {
                return Optional.ofNullable(free.poll(options.deadline().toMillis(), TimeUnit.MILLISECONDS))
                        .orElseThrow(() ->
                                new DatabaseException(DatabaseException.DEADLINE, "No connection was free", null));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw DatabaseException.of(null, e);
            }
        }

        private static Rows read(ResultSet results) throws SQLException {
            List<Object> values = new ArrayList<>();
            int count = 0;
            for (int columns = results.getMetaData().getColumnCount(); results.next(); count++) {
                for (int column = 1; column <= columns; column++) {
                    values.add(results.getObject(column));
                }
            }
            return new Rows(count, values);
        }

        @Override
        public void close() {
            for (Connection connection : free) {
                try {
                    connection.close();
                } catch (SQLException e) {
                    // It is gone already.
                }
            }
        }
    }
}
