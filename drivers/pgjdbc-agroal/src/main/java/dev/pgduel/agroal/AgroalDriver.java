package dev.pgduel.agroal;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.jdbc.PgjdbcSource;
import dev.pgduel.jdbc.PooledClient;
import dev.pgduel.jdbc.Statements;
import dev.pgduel.jdbc.ZonedSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalConnectionPoolConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.exceptionsorter.PostgreSQLExceptionSorter;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.sql.SQLException;
import java.time.Duration;

/** Opens pgjdbc behind Agroal. Options are pgjdbc's properties, the methods of Agroal's pool configuration, {@code virtualThreads} and {@code queued}. */
public final class AgroalDriver implements Driver {
    /** For {@link java.util.ServiceLoader}. */
    public AgroalDriver() {}

    @Override
    public String name() {
        return "pgjdbc-agroal";
    }

    @Override
    public Client open(Database database, Options options) {
        PgjdbcSource source = new PgjdbcSource(name(), database, options);
        // Agroal has no size of its own. Without a validator and a sorter it would keep broken connections.
        AgroalConnectionPoolConfigurationSupplier pool = new AgroalConnectionPoolConfigurationSupplier()
                .maxSize(requireNonNullElse(options.pool(), Options.EQUAL_POOL))
                .acquisitionTimeout(options.hasDeadline() ? options.deadline() : Duration.ZERO)
                .connectionValidator(ConnectionValidator.defaultValidator())
                .exceptionSorter(new PostgreSQLExceptionSorter());
        source.library().applyTo(source.dataSource(), pool);
        // Agroal makes its own connections, from a URL that holds the data source's settings and no password.
        source.dataSource().setUser(null);
        source.dataSource().setPassword(null);
        pool.connectionFactoryConfiguration(connections -> connections
                .connectionProviderClass(org.postgresql.Driver.class)
                .jdbcUrl(source.dataSource().getUrl())
                .initialSql(database.session().containsKey(Database.TIME_ZONE) ? ZonedSource.statement(database) : "")
                .principal(new NamePrincipal(database.user()))
                .credential(new SimplePassword(database.password().reveal())));
        try {
            AgroalDataSource opened = AgroalDataSource.from(
                    new AgroalDataSourceConfigurationSupplier().connectionPoolConfiguration(pool));
            return source.opened(new PooledClient(
                    opened,
                    opened::close,
                    opened.getConfiguration().connectionPoolConfiguration().maxSize(),
                    source));
        } catch (SQLException e) {
            throw Statements.failure(e).onOpening(database);
        }
    }
}
