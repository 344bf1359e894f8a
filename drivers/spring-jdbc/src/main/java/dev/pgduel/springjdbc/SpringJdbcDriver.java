package dev.pgduel.springjdbc;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.jdbc.Hikari;
import dev.pgduel.jdbc.PgjdbcSource;

/** Opens Spring's {@code JdbcClient} on pgjdbc and HikariCP. Options are the properties of those two, {@code virtualThreads} and {@code queued}. */
public final class SpringJdbcDriver implements Driver {
    /** For {@link java.util.ServiceLoader}. */
    public SpringJdbcDriver() {}

    @Override
    public String name() {
        return "spring-jdbc";
    }

    @Override
    public Client open(Database database, Options options) {
        PgjdbcSource source = new PgjdbcSource(name(), database, options);
        return source.opened(new SpringJdbcClient(Hikari.open(source, database, options), source));
    }
}
