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
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.postgresql.ds.PGSimpleDataSource;

/** A driver that spoils one reply in four: with {@code bug=value} its first value, and otherwise half of its rows. */
public final class GarblingDriver implements Driver {
    @Override
    public String name() {
        return "garbling";
    }

    @Override
    public Client open(Database database, Options options) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql://" + database.address() + "/" + database.name() + "?sslmode=disable");
        return new Client.Blocking() {
            private final AtomicInteger replies = new AtomicInteger();

            @Override
            public Rows execute(Query query) {
                List<Object> values = new ArrayList<>();
                try (Connection connection = source.getConnection(
                                database.user(), database.password().reveal());
                        PreparedStatement statement = connection.prepareStatement(
                                ((Query.Statement) query).sql().jdbc());
                        ResultSet rows = statement.executeQuery()) {
                    while (rows.next()) {
                        values.add(rows.getObject(1));
                    }
                } catch (SQLException e) {
                    throw DatabaseException.of(e.getSQLState(), e);
                }
                if (replies.incrementAndGet() % 4 == 0) {
                    if (options.library().get("bug").equals("value")) {
                        values.set(0, -1);
                    } else {
                        values.subList(values.size() / 2, values.size()).clear();
                    }
                }
                return new Rows(values.size(), values);
            }

            @Override
            public Setup setup() {
                return new Setup(1, false, Map.of());
            }

            @Override
            public void close() {}
        };
    }
}
