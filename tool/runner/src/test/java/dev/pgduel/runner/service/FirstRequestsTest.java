package dev.pgduel.runner.service;

import static dev.pgduel.runner.service.LocalService.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.runner.process.Abort;
import dev.pgduel.workload.requests.Request;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FirstRequestsTest {
    private LocalService service;
    private List<Request> all;

    @BeforeEach
    void start() throws IOException {
        service = new LocalService();
    }

    @AfterEach
    void stop() {
        service.close();
    }

    private FirstRequests of(Request... requests) {
        all = List.of(requests);
        return new FirstRequests(all, () -> service.sender(all), 1);
    }

    private Collection<String> failures(FirstRequests first) {
        return first.play(service.sender(all), secret -> {}).failed().entrySet().stream()
                .map(Object::toString)
                .toList();
    }

    @Test
    void aServiceThatHoldsNoConnectionGetsNoRequestThatMayWrite() {
        try (Abort abort = new Abort()) {
            assertThat(of(request("DELETE", "/all", 1, ""), request("GET", "/one", 1, ""))
                            .connects(() -> 0, abort))
                    .isFalse();
        }
        assertThat(service.seen).containsExactly("GET /one");
    }

    @Test
    void aRequestFailsOnlyIfThreeSetsOfValuesDo() {
        service.status = request -> request.contains("never") || service.seen.size() < 3 ? 404 : 200;

        assertThat(failures(of(request("GET", "/third/{{id}}", 1, ""), request("GET", "/never", 1, ""))))
                .containsExactly("/never=status 404");
        assertThat(service.seen).hasSize(6);
    }

    @Test
    void thePoolGrowsUntilEveryRequestIsServedAlone() throws IOException {
        AtomicInteger pool = new AtomicInteger(10);
        service.status = request -> request.contains("three") && pool.get() < 3 ? 500 : 200;
        FirstRequests first = of(request("GET", "/one", 1, ""), request("GET", "/three", 1, ""));

        assertThat(failures(first)).isEmpty();
        assertThat(first.connectionsAtOnce(all.get(0), pool::set)).isEqualTo(1);
        assertThat(first.connectionsAtOnce(all.get(1), pool::set)).isEqualTo(3);
    }
}
