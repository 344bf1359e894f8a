package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.pgduel.runner.http.HttpCaller;
import dev.pgduel.workload.requests.Request;
import dev.pgduel.workload.script.Variables;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;

/** An HTTP server on loopback that notes each request, and answers with the status that a test chooses. */
final class LocalService implements AutoCloseable {
    final List<String> headers = Collections.synchronizedList(new ArrayList<>());
    final List<String> seen = Collections.synchronizedList(new ArrayList<>());
    volatile ToIntFunction<String> status = request -> 200;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final HttpCaller caller =
            new HttpCaller("127.0.0.1", server.getAddress().getPort());

    LocalService() throws IOException {
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            String request = (exchange.getRequestMethod() + " " + exchange.getRequestURI() + " "
                            + new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                    .strip();
            seen.add(request);
            headers.add(new TreeMap<>(exchange.getRequestHeaders()).toString());
            exchange.getResponseHeaders().add("Location", "http://elsewhere.invalid/made/" + seen.size());
            if (request.contains("login")) {
                exchange.getResponseHeaders().add("Set-Cookie", "session=s" + seen.size() + "; Path=/; Secure");
            }
            exchange.sendResponseHeaders(status.applyAsInt(request), -1);
            exchange.close();
        });
        server.start();
    }

    static Request request(String method, String target, int weight, String body) {
        return new Request(
                target,
                1,
                weight,
                false,
                true,
                null,
                method,
                target,
                List.of(),
                List.of(new Request.Piece(body, false)),
                false,
                List.of(),
                List.of());
    }

    /** A sender for which {@code {{id}}} is a number of up to nine digits. */
    RequestSender sender(List<Request> requests) {
        return new RequestSender(
                requests,
                Variables.parse(List.of(), List.of("id=int:1..999999999")).params(),
                caller);
    }

    RequestMix mix(List<Request> requests, long seed, boolean sharesDatabase) {
        return new RequestMix(requests, sender(requests), seed, sharesDatabase);
    }

    @Override
    public void close() {
        caller.close();
        server.stop(0);
        threads.shutdownNow();
    }
}
