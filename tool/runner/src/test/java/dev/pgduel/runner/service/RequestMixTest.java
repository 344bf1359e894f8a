package dev.pgduel.runner.service;

import static dev.pgduel.runner.service.LocalService.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.runner.http.HttpFailure;
import dev.pgduel.runner.http.RequestSource;
import dev.pgduel.workload.requests.Request;
import dev.pgduel.workload.requests.RequestFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestMixTest {
    private LocalService service;

    @BeforeEach
    void start() throws IOException {
        service = new LocalService();
    }

    @AfterEach
    void stop() {
        service.close();
    }

    private List<String> play(RequestMix mix, int requests) {
        service.seen.clear();
        RequestSource.Sender sender = mix.sender(0);
        for (int place = 0; place < requests; place++) {
            sender.moveTo(7, place);
            sender.send();
        }
        return List.copyOf(service.seen);
    }

    @Test
    void requestsAreChosenByTheirWeights() {
        List<String> seen = play(
                service.mix(List.of(request("GET", "/often", 3, ""), request("GET", "/seldom", 1, "")), 1, false), 400);

        // A quarter of 400 is 100, with a standard deviation of 8.7.
        assertThat(Collections.frequency(seen, "GET /seldom")).isBetween(70, 130);
    }

    @Test
    void contendersWithTheirOwnDatabasesGetTheSameValues() {
        List<Request> requests = List.of(request("GET", "/a/{{id}}", 1, ""), request("DELETE", "/a/{{id}}", 1, ""));

        assertThat(play(service.mix(requests, 1, false), 8))
                .doesNotHaveDuplicates()
                .isEqualTo(play(service.mix(requests, 2, false), 8));
    }

    @Test
    void contendersThatShareADatabaseWriteOtherKeysAndReadTheSame() {
        List<Request> requests = List.of(request("GET", "/a/{{id}}", 1, ""), request("DELETE", "/a/{{id}}", 1, ""));
        List<String> first = play(service.mix(requests, 1, true), 12);

        assertThat(play(service.mix(requests, 2, true), 12))
                .allMatch(each -> first.contains(each) == each.startsWith("GET"))
                .anyMatch(first::contains)
                .anyMatch(each -> !first.contains(each));
    }

    @Test
    void aVariableHasOneValueThroughoutARequest() {
        assertThat(play(service.mix(List.of(request("POST", "/a/{{id}}", 1, "id={{id}}")), 1, false), 1)
                        .get(0))
                .matches("POST /a/(\\d+) id=\\1");
    }

    @Test
    void aChainKeepsItsOwnValuesAndTheLoginsCookie(@TempDir Path folder) throws IOException {
        List<Request> requests = RequestFile.read(
                Files.writeString(
                        folder.resolve("a.http"),
                        "# @once\nPOST /login\n###\n# @name add\nPOST /new\n\n{{id}}\n###\nDELETE {{add.response.headers.Location}}\n\n{{id}}"),
                Set.of("id"),
                null);
        RequestMix mix = service.mix(requests, 1, false);
        mix.startFrom(new FirstRequests(requests, () -> service.sender(requests), 1)
                .play(service.sender(requests), secret -> {})
                .before());
        List<String> seen = play(mix, 100);

        // Each reply's Location holds the place of its request, counted from 1.
        assertThat(seen)
                .hasSize(100)
                .filteredOn(each -> each.startsWith("DELETE"))
                .hasSizeBetween(35, 50)
                .doesNotHaveDuplicates()
                .allSatisfy(each -> {
                    String[] parts = each.split("[/ ]+", -1);
                    assertThat(seen.get(Integer.parseInt(parts[2]) - 1)).isEqualTo("POST /new " + parts[3]);
                });
        assertThat(service.headers.subList(1, 103))
                .allMatch(each -> each.replaceAll("\\d+([],])", "N$1")
                                .equals(
                                        "{Connection=[keep-alive], Content-length=[N], Cookie=[session=sN], Host=[127.0.0.1:N], User-agent=[pgduel]}")
                        && each.contains("session=s1]"));
    }

    @Test
    void aRequestCanDoWithoutTheCookies(@TempDir Path folder) throws IOException {
        List<Request> requests = RequestFile.read(
                Files.writeString(folder.resolve("a.http"), "POST /login\n###\n// @no-cookie-jar\nGET /a\n###\nGET /b"),
                Set.of(),
                null);
        new FirstRequests(requests, () -> service.sender(requests), 1).play(service.sender(requests), secret -> {});

        assertThat(service.headers).extracting(each -> each.contains("Cookie")).containsExactly(false, false, true);
    }

    @Test
    void aStatusOf400OrMoreFailsUnderItsNumber() {
        service.status = request -> 404;

        assertThatThrownBy(service.mix(List.of(request("GET", "/", 1, "")), 1, false)
                        .sender(0)::send)
                .isInstanceOfSatisfying(
                        HttpFailure.class,
                        failure -> assertThat(failure.reason()).isEqualTo("status 404"));
    }
}
