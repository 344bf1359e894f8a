package dev.pgduel.workload.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgduel.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestFileTest {
    @TempDir
    Path folder;

    private List<Request> read(String text) throws IOException {
        return RequestFile.read(Files.writeString(folder.resolve("shop.http"), text), Set.of("id"));
    }

    @Test
    void readsAFileAsTheEditorsWriteIt() throws IOException {
        Files.writeString(folder.resolve("body.json"), "{\"id\": {{id}}}\n");
        List<Request> requests = read("""
    @base = https://user:secret@shop.example.com:8443/api
    ### A product
    # @weight 3
    GET {{base}}/products/{{id}}
        ?lang=en
        &page=2 HTTP/1.1
    Host: shop.example.com
    // A comment.
    Accept: application/json

    > {% client.test("ok") %}

    ###
    # @name order
    POST {{host}}/orders
    Content-Type: application/json

    < ./body.json

    ### Off
    # @weight 0
    DELETE /orders/1
    ###
    localhost:8080/health?token=abc
    ###
    """.replace("\n", "\r\n"));
        assertThat(requests)
                .extracting(Request::name, Request::weight, Request::method, Request::target, Request::body)
                .containsExactly(
                        tuple("A product", 3, "GET", "/api/products/{{id}}?lang=en&page=2", ""),
                        tuple("order", 1, "POST", "/orders", "{\"id\": {{id}}}"),
                        tuple("GET at line 24", 1, "GET", "/health?token=abc", ""));
        assertThat(requests.get(0).headers()).containsExactly(Map.entry("Accept", "application/json"));
    }

    @Test
    void aValueStaysOneValueWhereverItStands() throws IOException {
        Request sent =
                read("POST /{{id}}/caf\u00e9?q={{id}}\nX-Id: {{id}}\nContent-Type: application/json\n\n\"{{id}}\"")
                        .get(0)
                        .filled(name -> "/a&\"\r\n$1");
        assertThat(sent.target()).isEqualTo("/%2Fa%26%22%0D%0A%241/caf%C3%A9?q=%2Fa%26%22%0D%0A%241");
        assertThat(sent.headers().get(0).getValue()).isEqualTo("/a&\"  $1");
        assertThat(sent.body()).isEqualTo("\"/a&\\\"\\r\\n$1\"");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "GET /{{nothing}}|line 1: {{nothing}} has no value",
                "POST /a;hunter2 is my body|line 2: this is not a header",
                "GET /a;;GET /b|line 3: this would be sent as the body",
                "'# @weight many;GET /a'|line 1: a weight is",
                "Bearer hunter2|line 1: this is not the start",
                "'# nothing'|has no request"
            })
    void aMistakeIsNamedByItsLineAndNotQuoted(String text, String message) {
        assertThatThrownBy(() -> read(text.replace(';', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
