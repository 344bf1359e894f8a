package dev.pgduel.testbed;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import dev.pgduel.api.SslMode;
import dev.pgduel.api.Value;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.ds.PGSimpleDataSource;

/** One plain connection for looking after a server. It is never measured, and never reaches a contender. */
public final class ServerSession implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(30);
    private static final int LOGIN_SECONDS = 5;
    private static final int MOST_ROWS = 200_000;
    private static final List<String> RECORDED_SETTINGS = List.of(
            "fsync",
            "synchronous_commit",
            "full_page_writes",
            "wal_level",
            "shared_buffers",
            "max_connections",
            "ssl",
            "jit");

    private final Connection connection;
    private final Describer describer;

    private ServerSession(Connection connection) {
        this.connection = connection;
        describer = new Describer(this, (BaseConnection) connection);
    }

    /** Logs in, or throws a {@link DatabaseException} that says how to. */
    public static ServerSession open(Database database) {
        return open(database, DEADLINE);
    }

    /** Opens a session whose statements may take up to the deadline. */
    public static ServerSession open(Database database, Duration deadline) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setServerNames(new String[] {database.address().replaceFirst(":\\d+$", "")});
        source.setPortNumbers(new int[] {database.port()});
        source.setDatabaseName(database.name());
        source.setUser(database.user());
        source.setPassword(database.password().reveal());
        source.setApplicationName("pgduel-testbed");
        source.setAssumeMinServerVersion("10");
        source.setPrepareThreshold(0);
        source.setLoginTimeout(LOGIN_SECONDS);
        source.setSocketTimeout((int) deadline.toSeconds());
        source.setSslMode(requireNonNullElse(database.sslMode(), SslMode.PREFER).toString());
        if (database.rootCertificate() != null) {
            source.setSslRootCert(database.rootCertificate().toString());
        }
        if (!database.session().isEmpty()) {
            source.setOptions(database.sessionOptions());
        }
        try {
            ServerSession session = new ServerSession(source.getConnection());
            if (database.session().containsKey(Database.TIME_ZONE)) {
                // At login pgjdbc sends the JVM's zone, which wins over its options.
                session.query("select set_config('TimeZone', ?, false)", database.timeZone());
            }
            return session;
        } catch (SQLException e) {
            throw DatabaseException.of(e.getSQLState(), e).onOpening(database);
        }
    }

    /** Runs SQL as it stands. */
    public void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        } catch (SQLException e) {
            throw DatabaseException.of(e.getSQLState(), e);
        }
    }

    /** Does some work in a transaction that is rolled back. Behind a pooler, all of it reaches one backend. */
    public <T> T inTransaction(Supplier<T> work) {
        execute("begin");
        try {
            return work.get();
        } finally {
            execute("rollback");
        }
    }

    /** Whether a transaction has begun and not ended. Closing the session would roll it back. */
    public boolean hasOpenTransaction() {
        return ((BaseConnection) connection).getTransactionState() != TransactionState.IDLE;
    }

    /** Whether a pooler is in between, which gives its clients a process id of its own making. */
    public boolean isPooled() {
        try {
            return connection.unwrap(PGConnection.class).getBackendPID() != number("select pg_backend_pid()");
        } catch (SQLException e) {
            throw DatabaseException.of(e.getSQLState(), e);
        }
    }

    /** Runs SQL with {@code ?} placeholders, and returns its first column as text. */
    public List<String> query(String sql, @Nullable Object... values) {
        return run(sql, 0, values);
    }

    /** As {@link #query}, through a named statement. */
    public List<String> queryPrepared(String sql) {
        return run(sql, 1);
    }

    private List<String> run(String sql, int prepareThreshold, @Nullable Object... values) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.unwrap(PGStatement.class).setPrepareThreshold(prepareThreshold);
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            List<String> column = new ArrayList<>();
            if (statement.execute()) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    column.add(String.valueOf(rows.getString(1)));
                }
            }
            return column;
        } catch (SQLException e) {
            throw DatabaseException.of(e.getSQLState(), e);
        }
    }

    /** Returns the types of a statement's parameters and columns, without running it. */
    public Describer.Description describe(Sql sql) {
        return describer.describe(sql);
    }

    /** Runs a {@code COPY FROM STDIN} with its data. */
    public void copy(String sql, InputStream data) {
        try {
            connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql, data);
        } catch (SQLException e) {
            throw DatabaseException.of(e.getSQLState(), e);
        } catch (IOException e) {
            throw DatabaseException.of(null, e);
        }
    }

    /** Does some work inside the open transaction, which goes on even if the work fails. */
    public <T> T inSavepoint(Supplier<T> work) {
        execute("savepoint pgduel");
        try {
            T done = work.get();
            execute("release pgduel");
            return done;
        } catch (DatabaseException | BadInputException e) {
            execute("rollback to pgduel; release pgduel");
            throw e;
        }
    }

    /** Runs a statement as a contender would, and returns its reply. It refuses a reply that is too large to hold. */
    public Rows run(Query.Statement query) {
        try (PreparedStatement statement =
                connection.prepareStatement(query.sql().jdbc())) {
            for (int at = 0; at < query.sql().placeholders(); at++) {
                Object value = query.values().get(query.sql().parameterAt(at));
                if (value instanceof Value) {
                    statement.setObject(at + 1, value.toString(), Types.OTHER);
                } else {
                    statement.setObject(at + 1, value);
                }
            }
            statement.setMaxRows(MOST_ROWS + 1);
            List<@Nullable Object> values = new ArrayList<>();
            int count = 0;
            for (ResultSet rows = statement.execute() ? statement.getResultSet() : null;
                    rows != null && rows.next();
                    count++) {
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    values.add(valueOrText(rows, column));
                }
            }
            if (count > MOST_ROWS) {
                throw new BadInputException(String.format(
                        Locale.ROOT,
                        "A statement gives over %,d rows, which is the limit, since every reply is held in memory. Add a LIMIT.",
                        MOST_ROWS));
            }
            return new Rows(Math.max(count, statement.getUpdateCount()), values);
        } catch (SQLException e) {
            throw DatabaseException.of(e.getSQLState(), e);
        }
    }

    /** The server has not refused a value that pgjdbc cannot decode, such as a large amount of money, and another driver may read it. */
    private static @Nullable Object valueOrText(ResultSet rows, int column) throws SQLException {
        try {
            Object value = rows.getObject(column);
            return value instanceof java.sql.Array ? rows.getString(column) : value;
        } catch (SQLException e) {
            return rows.getString(column);
        }
    }

    public long number(String sql, Object... values) {
        return Long.parseLong(query(sql, values).get(0));
    }

    public String setting(String name) {
        return query("select current_setting(?)", name).get(0);
    }

    /** The session's time zone. One that has no name in Java is taken as the offset that it has now. */
    public ZoneId zone() {
        String name = setting("TimeZone");
        return ZoneId.getAvailableZoneIds().contains(name)
                ? ZoneId.of(name)
                : ZoneOffset.ofTotalSeconds((int) number("select extract(timezone from now())::int"));
    }

    /** The settings that move a result, for the record. */
    public Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>();
        for (String name : RECORDED_SETTINGS) {
            query("select current_setting(name) from pg_settings where name = ?", name)
                    .forEach(value -> settings.put(name, value));
        }
        settings.put(
                "lc_collate",
                query("select datcollate from pg_database where datname = current_database()")
                        .get(0));
        return settings;
    }

    /** Whether the server answers within a few seconds. */
    public boolean answers() {
        try {
            return connection.isValid(LOGIN_SECONDS - 1);
        } catch (SQLException e) {
            return false;
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            // The server has gone, and the connection with it.
        }
    }
}
