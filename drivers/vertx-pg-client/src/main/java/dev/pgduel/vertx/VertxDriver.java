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
import io.vertx.core.Context;
import io.vertx.core.Future;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Opens vertx-pg-client. Options are the properties of its connect, pool, TCP and Vert.x options, {@code pipelined},
 * {@code eventLoops} and {@code bare}.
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
        LibraryOptions own = new LibraryOptions(name(), options);
        PgConnectOptions connect = connectOptions(database.withSettings(own.text("options")), options);
        PoolOptions pooling = new PoolOptions();
        if (options.pool() != null) {
            pooling.setMaxSize(options.pool());
        }
        if (options.settings() != Settings.SHIPPED && options.hasDeadline()) {
            // With a time-out, the pool arms a timer for every query. The watchdog keeps the deadline, as for the
            // others.
            pooling.setConnectionTimeout(0);
        }
        NetClientOptions tcp = new NetClientOptions();
        if (options.hasDeadline()) {
            tcp.setConnectTimeout((int) options.deadline().toMillis());
        }
        // epoll takes less CPU for a call than NIO.
        VertxOptions runtime = new VertxOptions().setPreferNativeTransport(options.settings() == Settings.TUNED);

        boolean pipelined = own.flag("pipelined");
        boolean bare = own.flag("bare");
        int askedLoops = own.count("eventLoops", Runtime.getRuntime().availableProcessors());
        own.applyTo(connect, pooling, tcp, runtime);
        int loopCount = Math.min(askedLoops, pooling.getMaxSize());

        Vertx vertx = Vertx.vertx(runtime.setEventLoopPoolSize(Math.max(loopCount, runtime.getEventLoopPoolSize())));
        List<EventLoops.Loop> each = new ArrayList<>();
        for (int i = 0; i < loopCount; i++) {
            // Both connect on first use. The first loops take what is left over when the pool is divided.
            PoolOptions share =
                    new PoolOptions(pooling).setMaxSize((pooling.getMaxSize() + loopCount - 1 - i) / loopCount);
            Pool pool = PgBuilder.pool()
                    .with(share)
                    .with(tcp)
                    .connectingTo(connect)
                    .using(vertx)
                    .build();
            SqlClient client = pipelined
                    ? PgBuilder.client()
                            .with(new PoolOptions(pooling).setMaxSize(1))
                            .with(tcp)
                            .connectingTo(connect)
                            .using(vertx)
                            .build()
                    : pool;
            each.add(new EventLoops.Loop(newVerticle(vertx), client, pool));
        }
        EventLoops loops = new EventLoops(each);
        Setup setup = new Setup(
                pooling.getMaxSize(),
                pipelined && connect.getPipeliningLimit() > 1,
                Map.of(
                        "event loops",
                        Integer.toString(loopCount),
                        "transport",
                        vertx.isNativeTransportEnabled() ? "native" : "NIO",
                        "tls",
                        SslMode.valueOf(connect.getSslMode().name()).toString(),
                        "statement cache",
                        connect.getCachePreparedStatements() ? "from use 1" : "off",
                        "pipelining",
                        pipelined
                                ? "up to " + connect.getPipeliningLimit() + " deep, on one connection for each loop"
                                : "off"));
        Client opened =
                Lifecycle.probed(new VertxClient(vertx, loops, new Watchdog(options.deadline()), setup), database);
        return bare ? new VertxBareLoop(loops, opened) : opened;
    }

    /** Deploys an empty verticle, which Vert.x puts on its next event loop. */
    private static Context newVerticle(Vertx vertx) {
        CompletableFuture<Context> deployed = new CompletableFuture<>();
        vertx.deployVerticle(context -> Future.succeededFuture(deployed.complete(context)))
                .onFailure(deployed::completeExceptionally);
        return deployed.orTimeout(1, TimeUnit.MINUTES).join();
    }

    private static PgConnectOptions connectOptions(Database database, Options options) {
        PgConnectOptions connect = new PgConnectOptions()
                .setHost(database.host())
                .setPort(database.port())
                .setDatabase(database.name())
                .setUser(database.user())
                .setPassword(database.password().reveal());
        database.session().forEach(connect::addProperty);
        connect.addProperty(Database.TIME_ZONE, database.timeZone());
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
