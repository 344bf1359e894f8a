package dev.pgduel.server;

import static dev.pgduel.server.EchoIT.assertPlain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.proxy.WireProxy;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The echo server while its database is away. These tests mostly wait, so they run beside the others. */
class OutageIT {
    private static PrivateServer postgres;

    @BeforeAll
    static void startPostgres() {
        postgres = PrivateServer.start();
    }

    @AfterAll
    static void stopPostgres() {
        postgres.close();
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"vertx-pipelined", "r2dbc", "pgjdbc", "pgjdbc,stack=mvc"})
    void aStalledOrLostDatabaseGets503AndThenItRecovers(String contender) {
        try (WireProxy proxy = new WireProxy(postgres.database());
                RunningServer server = new RunningServer(
                        contender,
                        proxy.database(),
                        "--pgduel.deadline=2s",
                        "--pgduel.max-in-flight=5",
                        "--pgduel.pool=2")) {
            assertPlain(server.get("/before"), 200);
            proxy.stall();
            List<CompletableFuture<HttpResponse<String>>> swamp = IntStream.range(0, 20)
                    .mapToObj(i -> server.send("/" + i, "*/*"))
                    .toList();
            swamp.forEach(reply -> assertPlain(reply.join(), 503));
            assertThat(swamp)
                    .anyMatch(reply -> reply.join().body().contains("already waiting"))
                    .anyMatch(reply -> reply.join().body().contains("deadline"));
            assertThat(server.manage("health").statusCode()).isEqualTo(503);
            proxy.cut();
            proxy.resume();
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> server.get("/after").body().equals("after"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"vertx", "pgjdbc,stack=mvc"})
    @Tag("slow")
    void aRequestInFlightIsAnsweredBeforeShutdown(String contender) throws InterruptedException {
        try (WireProxy proxy = new WireProxy(postgres.database())) {
            RunningServer server =
                    new RunningServer(contender, proxy.database(), "--pgduel.deadline=20s", "--pgduel.max-in-flight=1");
            proxy.stall();
            List<CompletableFuture<HttpResponse<String>>> two =
                    List.of(server.send("/last", "*/*"), server.send("/last", "*/*"));
            await().until(() ->
                    two.stream().anyMatch(CompletableFuture::isDone)); // One is refused, so the other is in flight.
            int port = server.port();
            Thread closing = new Thread(server::close);
            closing.start();
            await().until(() ->
                    catchThrowable(() -> new Socket(InetAddress.getLoopbackAddress(), port).close()) != null);
            proxy.resume();
            assertThat(two).extracting(reply -> reply.join().statusCode()).containsExactlyInAnyOrder(200, 503);
            closing.join();
        }
    }
}
