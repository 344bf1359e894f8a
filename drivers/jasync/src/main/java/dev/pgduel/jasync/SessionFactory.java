package dev.pgduel.jasync;

import com.github.jasync.sql.db.Configuration;
import com.github.jasync.sql.db.pool.ConnectionFactory;
import com.github.jasync.sql.db.postgresql.PostgreSQLConnection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Gives each new connection the session's settings, which jasync cannot send at login. */
final class SessionFactory extends ConnectionFactory<PostgreSQLConnection> {
    private final Configuration configuration;
    private final Map<String, String> session;

    SessionFactory(Configuration configuration, Map<String, String> session) {
        this.configuration = configuration;
        this.session = session;
    }

    @Override
    public CompletableFuture<PostgreSQLConnection> create() {
        CompletableFuture<PostgreSQLConnection> ready = new PostgreSQLConnection(configuration).connect();
        for (Map.Entry<String, String> setting : session.entrySet()) {
            ready = ready.thenComposeAsync(
                    connection -> connection
                            .sendPreparedStatement(
                                    "select set_config(?, ?, false)", List.of(setting.getKey(), setting.getValue()))
                            .thenApply(result -> connection),
                    configuration.getExecutionContext());
        }
        return ready;
    }
}
