package dev.pgduel.engine.scenario;

import dev.pgduel.api.Database;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The server that the user asked for.
 *
 * @param database null for a private server
 */
public record ServerChoice(
        @Nullable Database database,
        @Nullable Path pgBin,
        @Nullable String pgVersion) {}
