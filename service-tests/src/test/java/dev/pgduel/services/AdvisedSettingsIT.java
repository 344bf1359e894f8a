package dev.pgduel.services;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.pgduel.api.Database;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.Connection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.r2dbc.OptionsCapableConnectionFactory;
import org.springframework.boot.r2dbc.autoconfigure.R2dbcAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Mono;

/** Starts Spring Boot with the {@code application.yml} that {@code pgduel faults} prints, and reads it back from the pools. */
@Tag("slow")
class AdvisedSettingsIT {
    @TempDir
    Path folder;

    @ImportAutoConfiguration(DataSourceAutoConfiguration.class)
    static class Jdbc {}

    @ImportAutoConfiguration(R2dbcAutoConfiguration.class)
    static class R2dbc {}

    private ConfigurableApplicationContext start(Class<?> stack, String contender, String prefix, Database database)
            throws Exception {
        String yaml = Files.readString(Path.of("../drivers", contender, "src/main/layout/advised.txt"));
        // The manual recommends what the published run tested, so changed settings need a new run.
        assertThat(Distribution.run(
                        folder,
                        Map.of(),
                        "report --out report "
                                + Path.of("../results/published/faults").toAbsolutePath()))
                .contains(yaml);
        Path file = Files.writeString(
                folder.resolve("application.yml"),
                yaml.replace("HOST:5432", database.address()).replace("DATABASE", database.name()));
        return new SpringApplicationBuilder(stack)
                .properties(
                        "spring.config.location=" + file,
                        prefix + ".username=" + database.user(),
                        prefix + ".password=" + database.password().reveal(),
                        "logging.level.root=error",
                        "spring.main.banner-mode=off")
                .run();
    }

    @Test
    void hikariAndPgjdbcTakeTheirs() throws Exception {
        try (PrivateServer server = PrivateServer.start(PostgresBinaries.find(null), Map.of());
                ConfigurableApplicationContext spring =
                        start(Jdbc.class, "spring-jdbc", "spring.datasource", server.database());
                java.sql.Connection connection =
                        spring.getBean(HikariDataSource.class).getConnection()) {
            HikariDataSource pool = spring.getBean(HikariDataSource.class);

            assertThat(pool.getConnectionTimeout()).isEqualTo(10_000);
            assertThat(connection.getNetworkTimeout()).isEqualTo(30_000);
            assertThat(connection.unwrap(BaseConnection.class).getQueryExecutor())
                    .extracting("pgStream.connection.keepAlive")
                    .isEqualTo(true);
            assertThat(Driver.parseURL(pool.getJdbcUrl(), null)).containsEntry("targetServerType", "primary");
        }
    }

    @Test
    void r2dbcPoolAndItsDriverTakeTheirs() throws Exception {
        try (PrivateServer server = PrivateServer.start(PostgresBinaries.find(null), Map.of());
                ConfigurableApplicationContext spring =
                        start(R2dbc.class, "spring-r2dbc", "spring.r2dbc", server.database())) {
            ConnectionPool pool = spring.getBean(ConnectionPool.class);

            assertThat(Mono.usingWhen(
                                    pool.create(),
                                    connection -> Mono.from(connection
                                                    .createStatement("select 7")
                                                    .execute())
                                            .flatMap(result -> Mono.from(result.map(row -> row.get(0)))),
                                    Connection::close)
                            .block(Duration.ofSeconds(30)))
                    .isEqualTo(7);
            assertThat(pool).extracting("maxAcquireTime").isEqualTo(Duration.ofSeconds(10));
            Object driver = OptionsCapableConnectionFactory.unwrapFrom(pool).unwrap();
            assertThat(driver).extracting("configuration.tcpKeepAlive").isEqualTo(true);
            assertThat(driver)
                    .extracting("configuration.multiHostConfiguration.targetServerType")
                    .hasToString("PRIMARY");
        }
    }
}
