package dev.pgduel.runner.scenario;

import dev.pgduel.api.Database;
import dev.pgduel.api.UrlSettings;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The server that the user asked for.
 *
 * @param database null for a private server
 * @param url the settings of its connection string, beyond those that every driver gets
 * @param metrics the node_exporter on its machine
 */
public record ServerChoice(
        @Nullable Database database,
        @Nullable Path pgBin,
        @Nullable String pgVersion,
        @Nullable UrlSettings url,
        @Nullable URI metrics) {
    public ServerChoice(
            @Nullable Database database, @Nullable Path pgBin, @Nullable String pgVersion, @Nullable UrlSettings url) {
        this(database, pgBin, pgVersion, url, null);
    }
}
