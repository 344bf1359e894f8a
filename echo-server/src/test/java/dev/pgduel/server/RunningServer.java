package dev.pgduel.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.Database;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The real application, in the test's JVM, on free ports. */
final class RunningServer implements AutoCloseable {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ConfigurableApplicationContext context;

    RunningServer(String contender, Database database, String... more) {
        String db = database.url().replace("@", ":" + database.password().reveal() + "@");
        context = SpringApplication.run(
                EchoServer.class,
                Stream.concat(
                                Stream.of(
                                        "--server.port=0",
                                        "--management.server.port=0",
                                        "--pgduel.contender=" + contender,
                                        "--pgduel.db=" + db),
                                Arrays.stream(more))
                        .toArray(String[]::new));
    }

    int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    CompletableFuture<HttpResponse<String>> send(String path, String accept) {
        return send(port(), path, accept);
    }

    HttpResponse<String> get(String path) {
        return send(path, "*/*").join();
    }

    HttpResponse<String> manage(String endpoint) {
        return send(
                        context.getEnvironment().getRequiredProperty("local.management.port", Integer.class),
                        "/actuator/" + endpoint,
                        "*/*")
                .join();
    }

    private CompletableFuture<HttpResponse<String>> send(int port, String path, String accept) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Accept", accept)
                .timeout(Duration.ofSeconds(30))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString(UTF_8));
    }

    @Override
    public void close() {
        context.close();
    }
}
