package dev.pgduel.jdbc;

import dev.pgduel.api.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** Gives each new connection the session's time zone. At login pgjdbc sends the JVM's, which wins over its options. */
public final class ZonedSource extends PGSimpleDataSource {
    private static final long serialVersionUID = 1;

    private final String setZone;

    ZonedSource(Database database) {
        setZone = statement(database);
    }

    /** The statement that sets the zone, for a pool that makes its own connections. */
    public static String statement(Database database) {
        return "set time zone E'" + database.timeZone().replaceAll("['\\\\]", "$0$0") + "'";
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        Connection connection = super.getConnection(user, password);
        try (Statement statement = connection.createStatement()) {
            statement.execute(setZone);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        return connection;
    }
}
