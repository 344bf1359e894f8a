package dev.pgduel.runner.server;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.UrlSettings;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.script.SqlSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How every contender is to reach a server.
 *
 * @param pooled whether a pooler is in between
 * @param namedStatements false where that pooler would lose them
 */
public record Access(Database database, boolean pooled, boolean namedStatements) {
    /** Looks at the user's server. A login that it refuses is bad input. */
    static Access inspect(Database given, @Nullable UrlSettings url, Settings settings) {
        try {
            Database database = Inspection.settleTls(given, settings);
            try (ServerSession session = ServerSession.open(database)) {
                boolean pooled = session.isPooled();
                return new Access(
                        database,
                        pooled,
                        !pooled
                                || Inspection.keepsSessions(session, database)
                                || Inspection.poolerKeepsStatements(session));
            }
        } catch (DatabaseException | BadInputException e) {
            String message = String.valueOf(e.getMessage());
            boolean overCertificate =
                    url != null && url.isStricterThanLibpq() && message.matches("(?is).*(certificat|PKIX|hostname).*");
            throw new BadInputException(
                    message
                            + (overCertificate
                                    ? " pgduel reads ssl=true as pgjdbc does, and checks the certificate, where libpq does not. To connect as libpq would, give sslmode=require."
                                    : ""),
                    e);
        }
    }

    public Access through(Database other) {
        return new Access(other, pooled, namedStatements);
    }

    public Options options(Settings settings, @Nullable Integer pool, Map<String, String> library) {
        return new Options(settings, pool, Options.defaults().deadline(), library, namedStatements);
    }

    /** Returns how many more connections can be opened. A pooler is tried only with the number that is needed. */
    long freeConnections(int needed) {
        try (ServerSession session = ServerSession.open(database)) {
            return pooled ? Inspection.connectionsAccepted(database, needed) : Inspection.freeConnections(session);
        }
    }

    /** Refuses a server that has too few connections left. */
    public void requireConnections(int needed) {
        long free = freeConnections(needed);
        if (free < needed) {
            throw new BadInputException("This run needs " + needed
                    + " connections, with every pool that is open at once, and "
                    + database.address() + " has " + Math.max(0, free)
                    + " free. Use a smaller --pool or fewer contenders, or raise "
                    + (pooled
                            ? "the pooler's max_client_conn, or in session mode its pool_size."
                            : "max_connections or the role's connection limit."));
        }
    }

    /** The server, for the record. */
    public Manifest.Server facts(@Nullable PrivateServer own) {
        String pooler = !pooled
                ? ""
                : namedStatements
                        ? " behind a pooler"
                        : " behind a pooler that loses prepared statements, so statement caches are off for all";
        try (ServerSession session = ServerSession.open(database)) {
            return new Manifest.Server(
                    session.setting("server_version"),
                    own != null ? "private, " + own.binaries().origin() : "at " + database.address() + pooler,
                    own != null,
                    session.settings());
        }
    }

    /** The server's refusal of something that the user gave, with the way out. */
    public static BadInputException refusal(String what, DatabaseException cause, String remedy) {
        String reason = SqlSource.reason(cause);
        return new BadInputException("The server refuses " + what + ": " + reason + ". " + remedy, cause);
    }
}
