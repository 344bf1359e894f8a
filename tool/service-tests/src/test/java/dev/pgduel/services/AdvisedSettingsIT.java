package dev.pgduel.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.pgduel.api.Database;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.Connection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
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

/** Starts Spring Boot with the {@code application.yml} that {@code pgduel faults} prints, and times its limits. */
@Tag("slow")
class AdvisedSettingsIT {
    @TempDir
    Path folder;

    @ImportAutoConfiguration(DataSourceAutoConfiguration.class)
    static class Jdbc {}

    @ImportAutoConfiguration(R2dbcAutoConfiguration.class)
    static class R2dbc {}

    private ConfigurableApplicationContext start(
            Class<?> stack, String contender, String prefix, Database database, String hosts) throws Exception {
        String yaml = Files.readString(Path.of("../../drivers", contender, "src/main/layout/advised.txt"));
        Path file = Files.writeString(
                folder.resolve("application.yml"),
                yaml.replaceFirst("HOST:5432(,HOST:5432)?", hosts).replace("DATABASE", database.name()));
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
                ConfigurableApplicationContext spring = start(
                        Jdbc.class,
                        "spring-jdbc",
                        "spring.datasource",
                        server.database(),
                        server.database().address());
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
                ConfigurableApplicationContext spring = start(
                        R2dbc.class,
                        "spring-r2dbc",
                        "spring.r2dbc",
                        server.database(),
                        server.database().address() + "," + server.database().address())) {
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

    /** The manual recommends what the published run tested, so changed settings need a new run. */
    @Test
    void thePublishedRunPrintsTheSameSettings() throws Exception {
        assertThat(Distribution.run(
                        folder,
                        Map.of(),
                        "report --details --out report "
                                + Path.of("../../results/published/faults").toAbsolutePath()))
                .contains(
                        Files.readString(Path.of("../../drivers/spring-jdbc/src/main/layout/advised.txt")),
                        Files.readString(Path.of("../../drivers/spring-r2dbc/src/main/layout/advised.txt")));
    }

    /** A listener whose queue is full. Linux drops every further SYN, as a dead host's network does. */
    private static final class DeadHost implements AutoCloseable {
        private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        private final List<Socket> queued = new ArrayList<>();

        DeadHost() throws IOException {
            assertThatThrownBy(() -> {
                        while (queued.size() < 100) {
                            queued.add(new Socket());
                            queued.get(queued.size() - 1).connect(listener.getLocalSocketAddress(), 300);
                        }
                    })
                    .isInstanceOf(SocketTimeoutException.class);
        }

        String before(Database database) {
            return "127.0.0.1:" + listener.getLocalPort() + "," + database.address();
        }

        @Override
        public void close() throws IOException {
            listener.close();
            IOUtils.close(queued.toArray(Socket[]::new));
        }
    }

    private static double secondsOf(Executable work) throws Throwable {
        long start = System.nanoTime();
        work.execute();
        return (System.nanoTime() - start) / 1e9;
    }

    @Test
    void hikariPassesOverADeadHostAndGivesUpOnAFullPoolWhenItSays() throws Throwable {
        try (PrivateServer server = PrivateServer.start(PostgresBinaries.find(null), Map.of());
                DeadHost dead = new DeadHost();
                ConfigurableApplicationContext spring = start(
                        Jdbc.class,
                        "spring-jdbc",
                        "spring.datasource",
                        server.database(),
                        dead.before(server.database()))) {
            HikariDataSource pool = spring.getBean(HikariDataSource.class);
            pool.setMaximumPoolSize(1);
            assertThat(secondsOf(pool::getConnection)).isBetween(2.0, 9.0);
            assertThat(secondsOf(() -> assertThatThrownBy(pool::getConnection).hasMessageContaining("timed out")))
                    .isBetween(9.9, 15.0);
        }
    }

    @Test
    void r2dbcPassesOverADeadHostAndGivesUpOnAFullPoolWhenItSays() throws Throwable {
        try (PrivateServer server = PrivateServer.start(PostgresBinaries.find(null), Map.of());
                DeadHost dead = new DeadHost();
                ConfigurableApplicationContext spring = start(
                        R2dbc.class,
                        "spring-r2dbc",
                        "spring.r2dbc",
                        server.database(),
                        dead.before(server.database()))) {
            ConnectionPool pool = spring.getBean(ConnectionPool.class);
            Duration patience = Duration.ofSeconds(60);
            List<Connection> held = new ArrayList<>();
            assertThat(secondsOf(() -> held.add(pool.create().block(patience)))).isBetween(2.0, 9.9);
            while (held.size() < pool.getMetrics().orElseThrow().getMaxAllocatedSize()) {
                held.add(pool.create().block(patience));
            }
            assertThat(secondsOf(() -> assertThatThrownBy(() -> pool.create().block(patience))
                            .hasMessageContaining("timed out")))
                    .isBetween(9.9, 15.0);
            held.forEach(connection -> Mono.from(connection.close()).block(patience));
        }
    }
}
