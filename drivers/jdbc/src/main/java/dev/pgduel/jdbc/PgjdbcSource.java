package dev.pgduel.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SslMode;
import dev.pgduel.api.adapter.LibraryOptions;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.QueuedClient;
import java.util.Map;
import org.postgresql.ds.PGSimpleDataSource;

/** pgjdbc as a client's options ask for it, before any pool. It takes the options {@code virtualThreads} and {@code queued}. */
public final class PgjdbcSource {
    private final Database database;
    private final Options options;
    private final LibraryOptions library;
    private final PGSimpleDataSource source;
    private final boolean virtual;
    private final boolean queued;

    /** The driver's name is for messages. */
    public PgjdbcSource(String driver, Database database, Options options) {
        this.database = database;
        this.options = options;
        library = new LibraryOptions(driver, options);
        // The contender's own server settings join the session's, which pgjdbc keeps in the same property.
        Database set = database.withSettings(library.text("options"));
        source = source(set, options);
        String settings = set.sessionOptions();
        if (!settings.isEmpty()) {
            source.setOptions(settings);
        }
        virtual = library.flag("virtualThreads");
        queued = library.flag("queued");
    }

    public PGSimpleDataSource dataSource() {
        return source;
    }

    /** The user's options that are still to be applied. */
    public LibraryOptions library() {
        return library;
    }

    public boolean virtualThreads() {
        return virtual;
    }

    /** The settings in force, with a pool of this size. */
    public Setup setup(int pool) {
        int threshold = source.getPrepareThreshold();
        return new Setup(
                pool,
                false,
                Map.of(
                        "tls",
                        requireNonNullElse(source.getSslMode(), "prefer"),
                        "statement cache",
                        threshold == 0 ? "off" : "from use " + Math.abs(threshold),
                        "callers",
                        (virtual ? "virtual threads" : "platform threads") + (queued ? " behind a queue" : "")));
    }

    /** The client as its caller gets it: behind a queue if that was asked for, and with its login proved. */
    public Client opened(Client.Blocking client) {
        return Lifecycle.probed(queued ? new QueuedClient(client, options.deadline()) : client, database);
    }

    @SuppressWarnings("deprecation") // Older releases lack the plural setters for the server and the port.
    private static PGSimpleDataSource source(Database database, Options options) {
        PGSimpleDataSource source = database.session().containsKey(Database.TIME_ZONE)
                ? new ZonedSource(database)
                : new PGSimpleDataSource();
        source.setServerName(database.host().contains(":") ? "[" + database.host() + "]" : database.host());
        source.setPortNumber(database.port());
        source.setDatabaseName(database.name());
        source.setUser(database.user());
        source.setPassword(database.password().reveal());
        // Sends the session's parameters at start-up, not by a SET that would outlive this client behind a pooler.
        source.setAssumeMinServerVersion("10");
        if (options.hasDeadline()) {
            int deadlineSeconds = (int) Math.ceil(options.deadline().toMillis() / 1000.0);
            source.setConnectTimeout(deadlineSeconds);
            source.setSocketTimeout(deadlineSeconds);
        }
        SslMode sslMode = database.sslMode(options.settings());
        if (sslMode != null) {
            source.setSslMode(sslMode.toString());
        }
        if (database.rootCertificate() != null) {
            source.setSslRootCert(database.rootCertificate().toString());
        }

        if (!options.namedStatements()) {
            source.setPrepareThreshold(0);
        } else if (options.settings() != Settings.SHIPPED) {
            source.setPrepareThreshold(1);
        }
        return source;
    }
}
