package dev.pgduel.runner.server;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Settings;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PostgresDownload;
import dev.pgduel.testbed.PrivateServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL that is ready for use: a private one that has been started, or the user's own that has been checked.
 *
 * @param own null for the user's server
 */
public record Postgres(Access access, @Nullable PrivateServer own) implements AutoCloseable {
    /** For pgduel's own sessions, the superuser's reserve, and connections that are slow to close between rounds. */
    private static final int SPARE_CONNECTIONS = 40;

    public static Postgres open(ServerChoice choice, Settings settings, int connections) {
        return open(choice, settings, connections, Map.of(), null);
    }

    /** The configuration, and the folder for the data, apply to a private server alone. */
    public static Postgres open(
            ServerChoice choice,
            Settings settings,
            int connections,
            Map<String, String> configuration,
            @Nullable Path dataDir) {
        if (choice.database() != null) {
            return new Postgres(Access.inspect(choice.database(), choice.url(), settings), null);
        }
        Map<String, String> all =
                new HashMap<>(Map.of("max_connections", Integer.toString(connections + SPARE_CONNECTIONS)));
        all.putAll(configuration);
        PostgresBinaries binaries = choice.pgVersion() != null
                ? PostgresDownload.fetch(choice.pgVersion())
                : PostgresBinaries.find(choice.pgBin());
        PrivateServer own = PrivateServer.start(
                binaries,
                all,
                requireNonNullElse(dataDir, FileUtils.getTempDirectory().toPath()));
        return new Postgres(new Access(Inspection.settleTls(own.database(), settings), false, true), own);
    }

    @Override
    public void close() {
        if (own != null) {
            own.close();
        }
    }
}
