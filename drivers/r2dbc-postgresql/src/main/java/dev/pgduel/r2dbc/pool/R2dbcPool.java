package dev.pgduel.r2dbc.pool;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Database;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SslMode;
import dev.pgduel.api.adapter.LibraryOptions;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Watchdog;
import io.netty.util.ResourceLeakDetector;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.pool.PoolMetrics;
import io.r2dbc.postgresql.PostgresqlConnectionConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionFactory;
import io.r2dbc.postgresql.client.SSLMode;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import reactor.netty.resources.LoopResources;

/** Opens r2dbc-postgresql behind r2dbc-pool. */
public final class R2dbcPool {
    private R2dbcPool() {}

    /** Applies the options that are left, and returns a client that runs its queries on the pool in the given way. */
    public static R2dbcClient open(
            Database database, Options options, LibraryOptions own, Function<ConnectionPool, Queries> queries) {
        if (own.flag("noLeakDetection")) {
            ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        }
        // Fewer loops wake each other less, and leave cores to a server on the same machine.
        int tunedLoops = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        int eventLoops = own.count(
                "eventLoops",
                options.settings() == Settings.TUNED ? tunedLoops : LoopResources.DEFAULT_IO_WORKER_COUNT);
        // The same loops as the library's global ones, but this client's to end.
        LoopResources loops = LoopResources.create("r2dbc", eventLoops, true);
        PostgresqlConnectionConfiguration.Builder connection = PostgresqlConnectionConfiguration.builder()
                .database(database.name())
                .username(database.user())
                .password(database.password().reveal())
                .loopResources(loops);
        if (options.library().keySet().stream().anyMatch("targetServerType"::equalsIgnoreCase)) {
            // Only a list of hosts is checked for its type. A failover:// URL needs two, which may be the same.
            connection.addHost(database.host(), database.port()).addHost(database.host(), database.port());
        } else {
            connection.host(database.host()).port(database.port());
        }
        if (options.hasDeadline()) {
            connection.connectTimeout(options.deadline());
        }
        Map<String, String> session = database.withSettings(own.text("options")).session();
        if (!session.isEmpty()) {
            connection.options(session);
        }
        SslMode sslMode = database.sslMode(options.settings());
        if (sslMode != null) {
            connection.sslMode(SSLMode.valueOf(sslMode.name()));
        }
        if (database.rootCertificate() != null) {
            connection.sslRootCert(database.rootCertificate().toString());
        }
        if (!options.namedStatements()) {
            connection.preparedStatementCacheQueries(0);
        }
        ConnectionPoolConfiguration.Builder pool = ConnectionPoolConfiguration.builder();
        if (options.pool() != null) {
            pool.initialSize(options.pool()).maxSize(options.pool());
        }
        own.applyTo(connection, pool);

        ConnectionPool connections =
                new ConnectionPool(pool.connectionFactory(new PostgresqlConnectionFactory(connection.build()))
                        .build());

        // The library has no getters for these, so they are what it was given.
        Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        given.putAll(options.library());
        Setup setup = new Setup(
                connections.getMetrics().map(PoolMetrics::getMaxAllocatedSize).orElseThrow(),
                false,
                Map.of(
                        "event loops",
                        Integer.toString(eventLoops),
                        "tls",
                        given.getOrDefault(
                                "sslMode",
                                requireNonNullElse(sslMode, SslMode.DISABLE).toString()),
                        "statement cache",
                        given.getOrDefault("preparedStatementCacheQueries", options.namedStatements() ? "-1" : "0")
                                        .equals("0")
                                ? "off"
                                : "from use 1"));
        R2dbcClient client = new R2dbcClient(
                connections, queries.apply(connections), loops, new Watchdog(options.deadline()), setup);
        client.fillPool(database, options.deadline());
        return Lifecycle.probed(client, database);
    }
}
