package dev.pgduel.server;

import dev.pgduel.api.Settings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code pgduel.*} properties.
 *
 * @param contender as for {@code --contender}, or {@code none}
 * @param db the server, as for {@code --db}
 * @param deadline how long a request may wait for a connection, and how long for its reply
 * @param maxInFlight the requests that may be waiting at once; more get 503
 * @param namedStatements false behind a pooler that loses prepared statements
 * @param workload a file that pgduel has written, with what a request runs in place of the echo
 */
@ConfigurationProperties("pgduel")
record EchoProperties(
        @DefaultValue(DEFAULT_CONTENDER) String contender,
        @Nullable String db,
        @DefaultValue("equal") Settings settings,
        @Nullable Integer pool,
        @DefaultValue("4s") Duration deadline,
        @DefaultValue("1000") int maxInFlight,
        @DefaultValue("true") boolean namedStatements,
        @Nullable String workload) {
    static final String DEFAULT_CONTENDER = "vertx";

    @Override
    public String toString() {
        return "pgduel.contender=" + contender; // Not db, which may hold a password.
    }
}
