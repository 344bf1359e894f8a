package dev.pgduel.cli;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.postgresql.ds.PGSimpleDataSource;

/** A driver with one known bug, which shows in its first call after it has lost its connection. */
public final class PlantedDriver implements Driver {
    @Override
    public String name() {
        return "planted";
    }

    @Override
    public Client open(Database database, Options options) {
        return new Planted(database, options.library().get("bug"));
    }

    private static final class Planted implements Client.Blocking {
        private final Database database;
        private final String bug;
        private Connection connection;

        Planted(Database database, String bug) {
            this.database = database;
            this.bug = bug;
        }

        @Override
        public Rows execute(Query query) {
            Query.Statement statement = (Query.Statement) query;
            long number = (Long) statement.values().get(0);
            try {
                return write(statement);
            } catch (DatabaseException e) {
                switch (bug) {
                    case "hang" -> new CompletableFuture<>().join();
                    case "cross" -> number--;
                    case "twice" -> {
                        write(statement);
                        write(statement);
                    }
                    case "none" -> throw e;
                    default -> {}
                }
                return new Rows(1, List.of(number));
            }
        }

        private synchronized Rows write(Query.Statement query) {
            try {
                if (connection == null) {
                    PGSimpleDataSource source = new PGSimpleDataSource();
                    source.setUrl("jdbc:postgresql://" + database.address() + "/" + database.name());
                    connection = source.getConnection(
                            database.user(), database.password().reveal());
                }
                try (PreparedStatement statement =
                        connection.prepareStatement(query.sql().jdbc())) {
                    statement.setObject(1, query.values().get(0));
                    statement.execute();
                    return new Rows(1, query.values());
                }
            } catch (SQLException e) {
                connection = null;
                throw DatabaseException.of(e.getSQLState(), e);
            }
        }

        @Override
        public Setup setup() {
            return new Setup(1, false, Map.of());
        }

        @Override
        public void close() {}
    }
}
