package dev.pgduel.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.pgduel.api.Database;
import dev.pgduel.api.Options;

/** Opens HikariCP, which only the adapters that use this class need to have. */
public final class Hikari {
    private Hikari() {}

    /** Applies the options that are left, to pgjdbc or to the pool, and opens the pool. */
    public static HikariDataSource open(PgjdbcSource source, Database database, Options options) {
        HikariConfig pool = new HikariConfig();
        pool.setDataSource(source.dataSource());
        if (options.hasDeadline()) {
            pool.setConnectionTimeout(options.deadline().toMillis());
            pool.setValidationTimeout(options.deadline().toMillis() / 2);
        }
        if (options.pool() != null) {
            pool.setMaximumPoolSize(options.pool());
        }
        source.library().applyTo(source.dataSource(), pool);
        try {
            return new HikariDataSource(pool);
        } catch (HikariPool.PoolInitializationException e) {
            throw Statements.failure(e).onOpening(database);
        }
    }
}
