package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;

/** A small HTTP server on loopback that answers each path as a test tells it to. */
final class MadeEcho implements AutoCloseable {
    final Queue<String> values = new ConcurrentLinkedQueue<>();
    final Set<Integer> connections = ConcurrentHashMap.newKeySet();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);

    MadeEcho(UnaryOperator<String> reply) throws IOException {
        server.createContext("/", exchange -> {
            String value = exchange.getRequestURI().getPath().substring(1);
            values.add(value);
            connections.add(exchange.getRemoteAddress().getPort());
            byte[] body = reply.apply(value).getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
