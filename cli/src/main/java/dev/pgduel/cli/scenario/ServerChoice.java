package dev.pgduel.cli.scenario;

import dev.pgduel.api.Database;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PostgresDownload;
import dev.pgduel.testbed.PrivateServer;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The server that the user asked for.
 *
 * @param database null for a private server
 */
public record ServerChoice(
        @Nullable Database database,
        @Nullable Path pgBin,
        @Nullable String pgVersion) {
    /** For the watch, the superuser's reserve, and connections that are slow to close between rounds. */
    private static final int SPARE_CONNECTIONS = 40;

    /** Starts a private server with room for so many connections. */
    public PrivateServer start(int connections) {
        return PrivateServer.start(binaries(), roomFor(connections));
    }

    public PostgresBinaries binaries() {
        return pgVersion != null ? PostgresDownload.fetch(pgVersion) : PostgresBinaries.find(pgBin);
    }

    /** The server settings that let so many connections in. */
    public static Map<String, String> roomFor(int connections) {
        return Map.of("max_connections", Integer.toString(connections + SPARE_CONNECTIONS));
    }
}
