package dev.pgduel.pgadba;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SslMode;
import dev.pgduel.api.adapter.LibraryOptions;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Watchdog;
import java.util.Map;

/** Opens pgAdba. It has no pool, so the one option, {@code maxSize}, is the number of sessions, which take calls in turn. */
public final class PgadbaDriver implements Driver {
    /** For {@link java.util.ServiceLoader}. */
    public PgadbaDriver() {}

    @Override
    public String name() {
        return "pgadba";
    }

    @Override
    public Client open(Database database, Options options) {
        LibraryOptions own = new LibraryOptions(name(), options);
        int sessions = own.count("maxSize", requireNonNullElse(options.pool(), 1));
        own.applyTo();
        if (database.sslMode() != null && database.sslMode().compareTo(SslMode.PREFER) > 0) {
            throw new BadInputException(
                    "pgAdba runs without TLS here, and sslmode is " + database.sslMode() + ". Use a private server.");
        }
        if (database.session().containsKey(Database.TIME_ZONE)) {
            throw new BadInputException(
                    "pgAdba always has the server's time zone. Leave TimeZone out of --db, and set it on the role.");
        }
        if (!options.namedStatements()) {
            throw new BadInputException(
                    "pgAdba names every statement, and this pooler would lose them. Connect to the server itself.");
        }
        Setup setup = new Setup(sessions, true, Map.of("tls", "disable", "statement cache", "from use 1"));
        try {
            return Lifecycle.probed(new PgadbaClient(database, new Watchdog(options.deadline()), setup), database);
        } catch (DatabaseException e) {
            if (e.reason().equals(Line.TOO_NEW)) {
                throw new BadInputException(
                        "The server at " + database.address()
                                + " is too new for pgAdba, which needs PostgreSQL 10 to 13"
                                + " and an MD5 password. Give --pg-version 13 or 10.5.",
                        e);
            }
            throw e;
        }
    }
}
