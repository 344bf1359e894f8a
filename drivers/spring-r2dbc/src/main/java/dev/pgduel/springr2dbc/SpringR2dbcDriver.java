package dev.pgduel.springr2dbc;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.adapter.LibraryOptions;
import dev.pgduel.r2dbc.pool.R2dbcPool;

/** Opens Spring's {@code DatabaseClient} on r2dbc-postgresql and r2dbc-pool. Options are those of the r2dbc adapter. */
public final class SpringR2dbcDriver implements Driver {
    /** For {@link java.util.ServiceLoader}. */
    public SpringR2dbcDriver() {}

    @Override
    public String name() {
        return "spring-r2dbc";
    }

    @Override
    public Client open(Database database, Options options) {
        return R2dbcPool.open(
                database,
                options,
                new LibraryOptions(name(), options),
                pool -> new SpringQueries(pool, database.isReadOnly()));
    }
}
