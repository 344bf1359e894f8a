package dev.pgduel.vertx;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SslMode;
import dev.pgduel.api.adapter.LibraryOptions;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Watchdog;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.SqlClient;
import java.util.Map;

/**
 * Opens vertx-pg-client. Options are the properties of its connect, pool, TCP and Vert.x options, {@code pipelined}
 * and {@code bare}.
 */
public final class VertxDriver implements Driver {
    /** For {@link java.util.ServiceLoader}. */
    public VertxDriver() {}

    @Override
    public String name() {
        return "vertx";
    }

    @Override
    public Client open(Database database, Options options) {
        PgConnectOptions connect = connectOptions(database, options);
        PoolOptions pooling = new PoolOptions();
        if (options.pool() != null) {
            pooling.setMaxSize(options.pool());
        }
        NetClientOptions tcp = new NetClientOptions()
                .setConnectTimeout((int) options.deadline().toMillis());
        // epoll takes less CPU for a call than NIO.
        VertxOptions runtime = new VertxOptions().setPreferNativeTransport(options.settings() == Settings.TUNED);
        LibraryOptions own = new LibraryOptions(name(), options);
        boolean pipelined = own.flag("pipelined");
        boolean bare = own.flag("bare");
        own.applyTo(connect, pooling, tcp, runtime);

        Vertx vertx = Vertx.vertx(runtime);
        // Both connect on first use. Only client() pipelines, and only pool() lends a connection for a transaction.
        Pool pool = PgBuilder.pool()
                .with(pooling)
                .with(tcp)
                .connectingTo(connect)
                .using(vertx)
                .build();
        SqlClient client = pipelined
                ? PgBuilder.client()
                        .with(pooling)
                        .with(tcp)
                        .connectingTo(connect)
                        .using(vertx)
                        .build()
                : pool;
        Setup setup = new Setup(
                pooling.getMaxSize(),
                pipelined && connect.getPipeliningLimit() > 1,
                Map.of(
                        "transport",
                        vertx.isNativeTransportEnabled() ? "native" : "NIO",
                        "tls",
                        SslMode.valueOf(connect.getSslMode().name()).toString(),
                        "statement cache",
                        connect.getCachePreparedStatements() ? "from use 1" : "off",
                        "pipelining",
                        pipelined ? "up to " + connect.getPipeliningLimit() + " deep" : "off"));
        Client opened = Lifecycle.probed(
                new VertxClient(vertx, client, pool, new Watchdog(options.deadline()), setup), database);
        return bare ? new VertxBareLoop(vertx.getOrCreateContext(), client, opened) : opened;
    }

    private static PgConnectOptions connectOptions(Database database, Options options) {
        PgConnectOptions connect = new PgConnectOptions()
                .setHost(database.host())
                .setPort(database.port())
                .setDatabase(database.name())
                .setUser(database.user())
                .setPassword(database.password().reveal());
        database.session().forEach(connect::addProperty);
        SslMode sslMode = database.sslMode(options.settings());
        if (sslMode != null) {
            connect.setSslMode(io.vertx.pgclient.SslMode.valueOf(sslMode.name()));
        }
        // Vert.x checks the certificate in every mode unless told not to; libpq does so only in the verify modes.
        ClientSSLOptions tls = new ClientSSLOptions()
                .setHostnameVerificationAlgorithm(sslMode == SslMode.VERIFY_FULL ? "HTTPS" : "")
                .setTrustAll(sslMode != SslMode.VERIFY_CA && sslMode != SslMode.VERIFY_FULL);
        if (database.rootCertificate() != null) {
            tls.setTrustOptions(
                    new PemTrustOptions().addCertPath(database.rootCertificate().toString()));
        }
        connect.setSslOptions(tls);
        if (!options.namedStatements()) {
            connect.setUseLayer7Proxy(true);
        } else if (options.settings() != Settings.SHIPPED) {
            connect.setCachePreparedStatements(true);
        }
        return connect;
    }
}
