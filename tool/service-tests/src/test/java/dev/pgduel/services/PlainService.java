package dev.pgduel.services;

import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Executors;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** A service with no framework, which reads only PORT and JDBC_DATABASE_URL. Properties make it misbehave. */
public final class PlainService {
    private PlainService() {}

    /** Packs it as an executable jar, whose libraries are those of the tests. */
    static void pack(Path jar) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, PlainService.class.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(
                                PlainService.class,
                                HikariDataSource.class,
                                org.postgresql.Driver.class,
                                org.slf4j.Logger.class)
                        .map(type -> type.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toString())
                        .collect(joining(" ")));
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    }

    public static void main(String... arguments) throws Exception {
        if (System.getProperty("api.token") != null && Boolean.getBoolean("broken")) {
            throw new IllegalStateException("Cannot log in with " + System.getProperty("api.token"));
        }
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(System.getProperty("elsewhere", System.getenv("JDBC_DATABASE_URL")));
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(System.getenv("PORT"))), 500);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            int status;
            try {
                status = serve(pool, path);
            } catch (SQLException e) {
                status = 500;
            }
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders().add("Location", "/write");
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        server.start();
    }

    private static int serve(HikariDataSource pool, String path) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            switch (path) {
                case "/hold" -> statement.execute("select pg_sleep(0.02)");
                case "/write" -> statement.execute("insert into note values (1)");
                case "/two" -> pool.getConnection().close();
                case "/die" -> Runtime.getRuntime().halt(1);
                case "/moved" -> {
                    return Integer.getInteger("moved", 302);
                }
                default -> {
                    return path.equals("/missing") ? 404 : 200;
                }
            }
            return 200;
        }
    }
}
