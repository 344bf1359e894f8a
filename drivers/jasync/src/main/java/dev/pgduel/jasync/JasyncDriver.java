package dev.pgduel.jasync;

import com.github.jasync.sql.db.ConnectionPoolConfiguration;
import com.github.jasync.sql.db.ConnectionPoolConfigurationBuilder;
import com.github.jasync.sql.db.SSLConfiguration;
import com.github.jasync.sql.db.pool.ConnectionPool;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SslMode;
import dev.pgduel.api.adapter.LibraryOptions;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Threads;
import dev.pgduel.api.adapter.Watchdog;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;

/** Opens jasync-sql's pool. Options are the properties of its {@code ConnectionPoolConfigurationBuilder}. */
public final class JasyncDriver implements Driver {
    /** For {@link java.util.ServiceLoader}. */
    public JasyncDriver() {}

    @Override
    public String name() {
        return "jasync";
    }

    @Override
    public Client open(Database database, Options options) {
        if (!options.namedStatements()) {
            throw new BadInputException(
                    "jasync names every statement, and this pooler would lose them. Connect to the server itself.");
        }
        ConnectionPoolConfigurationBuilder builder = builder(database, options);
        new LibraryOptions(name(), options).applyTo(builder);
        ConnectionPoolConfiguration built = builder.build();
        // The same loops as the library's global ones, but this client's to end. Only the copy can take them.
        EventLoopGroup loops = new NioEventLoopGroup(0, Threads.factory("jasync", false));
        ConnectionPoolConfiguration configuration =
                built.copy(null, null, null, null, null, null, null, null, null, null, null, null, loops);
        Setup setup = new Setup(
                configuration.getMaxActiveConnections(),
                false,
                Map.of("tls", configuration.getSsl().getMode().getValueName(), "statement cache", "from use 1"));
        return Lifecycle.probed(
                new JasyncClient(
                        new ConnectionPool<>(
                                new SessionFactory(
                                        configuration.getConnectionConfiguration(),
                                        database.withSession(Database.TIME_ZONE, database.timeZone())
                                                .session()),
                                configuration),
                        loops,
                        new Watchdog(options.deadline()),
                        setup),
                database);
    }

    @SuppressWarnings("UnnecessaryMethodReference") // It is the disguise.
    private static ConnectionPoolConfigurationBuilder builder(Database database, Options options) {
        ConnectionPoolConfigurationBuilder builder = new ConnectionPoolConfigurationBuilder(
                database.host(),
                database.port(),
                database.name(),
                database.user(),
                database.password().reveal());
        if (options.hasDeadline()) {
            builder.setConnectionCreateTimeout(options.deadline().toMillis());
        }
        if (options.pool() != null) {
            builder.setMaxActiveConnections(options.pool());
        }
        SslMode sslMode = database.sslMode(options.settings());
        if (sslMode != null) {
            Path root = database.rootCertificate();
            builder.setSsl(new SSLConfiguration(mode(sslMode), root == null ? null : root.toFile(), null, null));
        }
        if (options.settings() != Settings.SHIPPED) {
            // Its own executor, disguised: on two cores, CompletableFuture swaps that for a new thread at every step.
            builder.setExecutionContext(ForkJoinPool.commonPool()::execute);
        }
        return builder;
    }

    private static SSLConfiguration.Mode mode(SslMode mode) {
        return switch (mode) {
            case DISABLE -> SSLConfiguration.Mode.Disable;
            case ALLOW, PREFER -> SSLConfiguration.Mode.Prefer;
            case REQUIRE -> SSLConfiguration.Mode.Require;
            case VERIFY_CA -> SSLConfiguration.Mode.VerifyCA;
            case VERIFY_FULL -> SSLConfiguration.Mode.VerifyFull;
        };
    }
}
