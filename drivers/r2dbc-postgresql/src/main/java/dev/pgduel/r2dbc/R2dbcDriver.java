package dev.pgduel.r2dbc;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.adapter.LibraryOptions;
import dev.pgduel.r2dbc.pool.PlainQueries;
import dev.pgduel.r2dbc.pool.R2dbcClient;
import dev.pgduel.r2dbc.pool.R2dbcPool;

/** Opens r2dbc-postgresql behind r2dbc-pool. Options are the methods of either's configuration builder, {@code eventLoops}, {@code noLeakDetection} and {@code bare}. */
public final class R2dbcDriver implements Driver {
    /** For {@link java.util.ServiceLoader}. */
    public R2dbcDriver() {}

    @Override
    public String name() {
        return "r2dbc";
    }

    @Override
    public Client open(Database database, Options options) {
        LibraryOptions own = new LibraryOptions(name(), options);
        boolean bare = own.flag("bare");
        R2dbcClient client = R2dbcPool.open(database, options, own, PlainQueries::new);
        return bare ? new R2dbcBareLoop(client.pool(), client) : client;
    }
}
