package dev.pgduel.cli;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import io.r2dbc.spi.ConnectionFactories;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Executors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A service with no framework, which reads only PORT and JDBC_DATABASE_URL. Properties make it misbehave. */
public final class PlainService {
    private static final String LIST = "select generate_series(1, 3)";

    private PlainService() {}

    public static void main(String... arguments) throws Exception {
        if (System.getProperty("api.token") != null && Boolean.getBoolean("broken")) {
            throw new IllegalStateException("Cannot log in with " + System.getProperty("api.token"));
        }
        if (Boolean.getBoolean("relaunches")) {
            new ProcessBuilder(
                            System.getProperty("java.home") + "/bin/java",
                            "-Dapp.datasource.replica.url=" + System.getProperty("app.datasource.replica.url"),
                            "-jar",
                            System.getProperty("java.class.path"))
                    .inheritIO()
                    .start()
                    .waitFor();
            return;
        }
        for (String name : System.getProperty("needs", "PORT").split(" ", -1)) {
            System.out.println(name + " is " + System.getenv(name));
        }
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(System.getProperty("elsewhere", System.getenv("JDBC_DATABASE_URL")));
        if (Boolean.getBoolean("poses.as.r2dbc")) {
            // pgduel then finds no HikariCP to resize, and must start the service again for each size.
            Class.forName("io.r2dbc.pool.ConnectionPool");
            pool.setRegisterMbeans(false);
            pool.setMaximumPoolSize(Integer.getInteger("spring.r2dbc.pool.max-size"));
        }
        if (System.getProperty("needs") != null) {
            return;
        }
        if (Boolean.getBoolean("migrates")) {
            // It fails on a database that it has been started on before.
            execute(pool, "create table note (n int)");
        }
        if (Boolean.getBoolean("polls")) {
            var unused = Executors.newSingleThreadExecutor().submit(() -> {
                while (true) {
                    execute(pool, LIST);
                    Thread.sleep(150);
                }
            });
        }
        Thread.sleep(Integer.getInteger("dawdles", 0));
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(System.getenv("PORT"))), 500);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/", exchange -> {
            System.out.println("Serving " + exchange.getRequestURI());
            int status;
            try {
                status = serve(pool, exchange.getRequestURI().getPath());
            } catch (SQLException | IOException | RuntimeException e) {
                status = 500;
            }
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders().add("Location", "/write");
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        server.createContext("/page", exchange -> {
            byte[] rows = new byte[100 * Integer.getInteger("rows", 500)];
            exchange.sendResponseHeaders(200, rows.length);
            exchange.getResponseBody().write(rows);
            exchange.close();
        });
        server.createContext("/endless", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write('.');
                exchange.getResponseBody().flush();
                java.util.concurrent.locks.LockSupport.parkNanos(100_000_000);
            }
        });
        server.start();
        if (Boolean.getBoolean("migrates")) {
            Thread.sleep(200);
            execute(pool, "insert into note values (9)");
        }
    }

    private static void execute(HikariDataSource pool, String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static int serve(HikariDataSource pool, String path) throws SQLException, IOException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            switch (path) {
                case "/hold" -> statement.execute("select pg_sleep(0.02)");
                case "/write" -> statement.execute("insert into note values (1)");
                case "/rows" -> statement.execute("select 1 / (count(*) = 2)::int from note where n in (8, 9)");
                case "/open" -> pool.getConnection().createStatement().execute("begin; table note");
                case "/flood" -> {
                    System.out.println(("x".repeat(999) + "\n").repeat(200_000));
                    Runtime.getRuntime().halt(1);
                }
                case "/list" -> {
                    for (int more = Integer.getInteger("statements", 1); more > 0; more--) {
                        statement.execute(LIST);
                    }
                    for (int more = Integer.getInteger("failures", 0); more > 0; more--) {
                        try {
                            statement.execute("select 1 / 0");
                        } catch (SQLException expected) {
                            // The route goes on, as one does that inserts first and asks later.
                        }
                    }
                }
                case "/form" -> statement.execute("insert into note select 1 where " + !Boolean.getBoolean("rejects"));
                case "/idle" -> java.util.concurrent.locks.LockSupport.parkNanos(200_000_000);
                case "/two" -> pool.getConnection().close();
                case "/two-slowly" -> {
                    pool.getConnection().close();
                    statement.execute("select pg_sleep(0.1)");
                }
                case "/die" -> Runtime.getRuntime().halt(1);
                case "/second" -> writeToSecondDatabase();
                case "/reactive" -> writeThroughR2dbc();
                case "/queue" -> new Socket(InetAddress.getLoopbackAddress(), Integer.getInteger("queue")).close();
                case "/moved" -> {
                    return Integer.getInteger("moved", 303);
                }
                default -> {
                    return path.equals("/missing") ? 404 : 200;
                }
            }
            return 200;
        }
    }

    private static void writeToSecondDatabase() throws SQLException {
        try (Connection second = DriverManager.getConnection(System.getProperty("app.datasource.replica.url"));
                Statement statement = second.createStatement()) {
            statement.execute("insert into note values (2)");
        }
    }

    /** On Linux, r2dbc-postgresql connects through Netty's native transport. */
    private static void writeThroughR2dbc() {
        Flux.usingWhen(
                        Mono.from(ConnectionFactories.get(System.getProperty("app.r2dbc.url"))
                                .create()),
                        connection -> Flux.from(connection
                                        .createStatement("insert into note values (3)")
                                        .execute())
                                .flatMap(result -> result.getRowsUpdated()),
                        connection -> connection.close())
                .blockLast();
    }
}
