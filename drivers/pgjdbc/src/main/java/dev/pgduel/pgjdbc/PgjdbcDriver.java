package dev.pgduel.pgjdbc;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SslMode;
import dev.pgduel.api.adapter.LibraryOptions;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.QueuedClient;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Function;
import org.postgresql.ds.PGSimpleDataSource;

/** Opens pgjdbc behind HikariCP. Options are the properties of either, {@code virtualThreads}, {@code queued},  {@code shared} and {@code bare}. */
public final class PgjdbcDriver implements Driver {
    /** For {@link java.util.ServiceLoader}. */
    public PgjdbcDriver() {}

    @Override
    public String name() {
        return "pgjdbc";
    }

    @Override
    public Client open(Database database, Options options) {
        PGSimpleDataSource source = source(database, options);
        HikariConfig pool = new HikariConfig();
        pool.setDataSource(source);
        pool.setConnectionTimeout(options.deadline().toMillis());
        pool.setValidationTimeout(options.deadline().toMillis() / 2);
        if (options.pool() != null) {
            pool.setMaximumPoolSize(options.pool());
        }
        LibraryOptions own = new LibraryOptions(name(), options);
        boolean virtual = own.flag("virtualThreads");
        boolean bare = own.flag("bare");
        boolean queued = own.flag("queued");
        Function<Client.Blocking, Client> opened =
                client -> Lifecycle.probed(queued ? new QueuedClient(client, options.deadline()) : client, database);
        if (own.flag("shared")) {
            own.applyTo(source);
            return opened.apply(
                    SharedConnectionClient.open(source, database, virtual, setup(source, 1, virtual, queued)));
        }
        own.applyTo(source, pool);

        HikariDataSource connections;
        try {
            connections = new HikariDataSource(pool);
        } catch (HikariPool.PoolInitializationException e) {
            throw (e.getCause() instanceof SQLException cause
                            ? Statements.failure(cause)
                            : DatabaseException.of(null, e))
                    .onOpening(database);
        }
        PgjdbcClient client = new PgjdbcClient(
                connections, virtual, setup(source, connections.getMaximumPoolSize(), virtual, queued));
        return opened.apply(bare ? new PgjdbcBareLoop(connections, client) : client);
    }

    private static Setup setup(PGSimpleDataSource source, int pool, boolean virtual, boolean queued) {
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

    @SuppressWarnings("deprecation") // Older releases lack the plural setters for the server and the port.
    private static PGSimpleDataSource source(Database database, Options options) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setServerName(database.host().contains(":") ? "[" + database.host() + "]" : database.host());
        source.setPortNumber(database.port());
        source.setDatabaseName(database.name());
        source.setUser(database.user());
        source.setPassword(database.password().reveal());
        // Sends the session's parameters at start-up, not by a SET that would outlive this client behind a pooler.
        source.setAssumeMinServerVersion("10");
        int deadlineSeconds = (int) Math.ceil(options.deadline().toMillis() / 1000.0);
        source.setConnectTimeout(deadlineSeconds);
        source.setSocketTimeout(deadlineSeconds);
        SslMode sslMode = database.sslMode(options.settings());
        if (sslMode != null) {
            source.setSslMode(sslMode.toString());
        }
        if (database.rootCertificate() != null) {
            source.setSslRootCert(database.rootCertificate().toString());
        }
        if (!database.session().isEmpty()) {
            source.setOptions(database.sessionOptions());
        }
        if (!options.namedStatements()) {
            source.setPrepareThreshold(0);
        } else if (options.settings() != Settings.SHIPPED) {
            source.setPrepareThreshold(1);
        }
        return source;
    }
}
