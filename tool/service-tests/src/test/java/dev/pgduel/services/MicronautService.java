package dev.pgduel.services;

import com.sun.net.httpserver.HttpServer;
import io.micronaut.context.ApplicationContext;
import io.r2dbc.spi.ConnectionFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.Statement;
import javax.sql.DataSource;
import reactor.core.publisher.Flux;

/** As in Micronaut's guide, it makes its table through a JDBC pool, and serves through R2DBC. */
public final class MicronautService {
    private MicronautService() {}

    public static void main(String... arguments) throws Exception {
        ApplicationContext context = ApplicationContext.run();
        try (Connection connection = context.getBean(DataSource.class).getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("create table if not exists note (n int)");
        }
        ConnectionFactory connections = context.getBean(ConnectionFactory.class);
        int port = context.getRequiredProperty("micronaut.server.port", Integer.class);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 50);
        server.createContext("/", exchange -> {
            Flux.usingWhen(
                            connections.create(),
                            connection -> Flux.from(connection
                                            .createStatement("insert into note values (1)")
                                            .execute())
                                    .flatMap(result -> result.getRowsUpdated()),
                            connection -> connection.close())
                    .blockLast();
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
    }
}
