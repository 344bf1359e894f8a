package dev.pgduel.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.testbed.PrivateServer;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EchoIT {
    private static PrivateServer postgres;

    @BeforeAll
    static void startPostgres() {
        postgres = PrivateServer.start();
    }

    @AfterAll
    static void stopPostgres() {
        postgres.close();
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(strings = {"r2dbc", "pgjdbc", "none", "vertx,stack=mvc"})
    void everyValueComesBackThroughTheOtherContendersToo(String contender) {
        everyValueComesBackExactlyAsPlainText(contender);
    }

    @ParameterizedTest
    @ValueSource(strings = {"vertx", "pgjdbc,stack=mvc"})
    void everyValueComesBackExactlyAsPlainText(String contender) {
        try (RunningServer server = new RunningServer(contender, postgres.database())) {
            Map<String, String> values = new HashMap<>(Map.of(
                    "a%2Fb",
                    "a/b",
                    "a%5Cb",
                    "a\\b",
                    "two%20words%20",
                    "two words ",
                    "%F0%9F%90%98",
                    "🐘",
                    "%3Cscript%3E",
                    "<script>",
                    "100%25",
                    "100%",
                    "%C3%A9".repeat(2_048),
                    "é".repeat(2_048),
                    "..%2F..",
                    "../.."));
            Stream.of(
                            "a;b",
                            ";",
                            "a;jsessionid=1",
                            "a.json",
                            "a.html",
                            ".",
                            "a+b",
                            "error",
                            "actuator",
                            "favicon.ico",
                            "WEB-INF")
                    .forEach(same -> values.put(same, same));
            values.forEach((path, value) -> {
                for (String accept :
                        List.of("text/html", "text/plain;charset=ISO-8859-1", "application/json", "nonsense")) {
                    HttpResponse<String> reply = server.send("/" + path, accept).join();
                    assertPlain(reply, 200);
                    assertThat(reply.body()).isEqualTo(value);
                }
            });
            Map.of(
                            "/%ff",
                            400,
                            "/a%C3",
                            400,
                            "/a;%ff",
                            400,
                            "/%ED%A0%80",
                            400,
                            "/a%00",
                            400,
                            "/" + "x".repeat(4_097),
                            414,
                            "/actuator/health",
                            404)
                    .forEach((path, status) -> assertPlain(server.get(path), status));
            assertThat(server.get("/" + "x".repeat(40_000)).statusCode()).isEqualTo(414);
            assertThat(server.manage("health").body()).contains("UP");
            assertThat(server.manage("prometheus").body()).contains("http_server_requests_seconds_count");
        }
    }

    static void assertPlain(HttpResponse<String> reply, int status) {
        assertThat(reply.statusCode()).as("%.60s", reply.uri()).isEqualTo(status);
        assertThat(reply.headers().allValues("Content-Type"))
                .as("%.60s", reply.uri())
                .containsExactly("text/plain;charset=UTF-8");
        assertThat(reply.headers().allValues("X-Content-Type-Options")).containsExactly("nosniff");
    }
}
