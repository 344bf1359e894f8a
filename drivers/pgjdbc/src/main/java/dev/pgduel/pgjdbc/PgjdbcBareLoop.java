package dev.pgduel.pgjdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.pgduel.api.Client;
import dev.pgduel.api.Echo;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.jdbc.Statements;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** The echo as it would be written by hand, as a yardstick for the adapter. */
record PgjdbcBareLoop(HikariDataSource connections, Client.Blocking adapter) implements Client.Blocking {
    @Override
    public Rows execute(Query query) {
        try (Connection connection = connections.getConnection();
                PreparedStatement statement = connection.prepareStatement("select ? as t")) {
            statement.setString(1, Echo.value(query));
            try (ResultSet rows = statement.executeQuery()) {
                rows.next();
                return new Rows(1, List.of(rows.getString(1)));
            }
        } catch (SQLException e) {
            throw Statements.failure(e);
        }
    }

    @Override
    public boolean virtualThreads() {
        return adapter.virtualThreads();
    }

    @Override
    public Setup setup() {
        return adapter.setup();
    }

    @Override
    public void close() {
        adapter.close();
    }
}
