package dev.pgduel.pgjdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.jdbc.Hikari;
import dev.pgduel.jdbc.PgjdbcSource;
import dev.pgduel.jdbc.PooledClient;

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
        PgjdbcSource source = new PgjdbcSource(name(), database, options);
        boolean bare = source.library().flag("bare");
        if (source.library().flag("shared")) {
            source.library().applyTo(source.dataSource());
            return source.opened(SharedConnectionClient.open(
                    source.dataSource(), database, source.virtualThreads(), source.setup(1)));
        }
        HikariDataSource pool = Hikari.open(source, database, options);
        PooledClient client = new PooledClient(pool, pool::close, pool.getMaximumPoolSize(), source);
        return source.opened(bare ? new PgjdbcBareLoop(pool, client) : client);
    }
}
