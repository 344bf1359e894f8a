package dev.pgduel.cli;

import com.sun.net.httpserver.HttpServer;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Query;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A service on any of the drivers, with a background job. It adds a byte to a file for each request that it has served. */
public final class DriverService {
    private DriverService() {}

    public static void main(String... arguments) throws Exception {
        Client client = Driver.named(System.getProperty("library"))
                .open(Database.parse(System.getenv("JDBC_DATABASE_URL")), Options.defaults());
        // On a server of the user's, pgduel knows a service's connections by the name in its URL.
        client.call(Query.Statement.of(
                "select set_config('application_name', $1, false)",
                System.getenv("JDBC_DATABASE_URL").replaceFirst(".*ApplicationName=(\\w+).*", "$1")));
        var unused = Executors.newSingleThreadScheduledExecutor()
                .scheduleWithFixedDelay(
                        () -> client.call(new Query.Transaction(List.of(
                                Query.Statement.of("table job"), Query.Statement.of("update job set n = n + 1")))),
                        0,
                        20,
                        TimeUnit.MILLISECONDS);
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(System.getenv("PORT"))), 0);
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            if (path.equals("/shelves")) {
                client.call(Query.Statement.of("select n from shelf"));
                for (int shelf = 1; shelf <= 5; shelf++) {
                    client.call(Query.Statement.of("select 'private' from shelf where n <= $1", shelf));
                }
            } else {
                client.call(new Query.Transaction(List.of(
                        Query.Statement.of("insert into loan values ($1), (2)", 1),
                        Query.Statement.of("update loan set n = 3 where n = 0"))));
            }
            Files.write(Path.of("." + path), new byte[1], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
    }
}
