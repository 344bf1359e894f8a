package dev.pgduel.workload.requests;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgduel.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestFileTest {
    @TempDir
    Path folder;

    private List<Request> read(String text, String environment) throws IOException {
        return RequestFile.read(Files.writeString(folder.resolve("shop.http"), text), Set.of("id"), environment);
    }

    private List<Request> read(String text) throws IOException {
        return read(text, null);
    }

    /** Fills a request with an id, and with the word "reply" for every value of a reply. */
    private static Request.Filled filled(Request request, String id) {
        return request.filled(new Request.Values(
                Map.of("id", id),
                request.uses().stream().collect(toMap(value -> value, value -> "reply")),
                new SplittableRandom()));
    }

    private Request.Filled sent(String text) throws IOException {
        return filled(read(text).get(0), "7");
    }

    @Test
    void readsAFileAsTheEditorsWriteIt() throws IOException {
        Files.writeString(folder.resolve("body.json"), "{\"id\": {{id}}}\n");
        List<Request> requests = read("""
        ### A product
        # @Weight 3
        GET {{base}}products/{{id}}
            ?lang=en
            # &debug=1
            &page=2&
            size=5 HTTP/1.1
        Host: north.shop.example
        // A comment.
        Content-Length: 9

        > {% client.test("ok") %}

        ###
        @base = https://user:secret@shop.example.com:8443/api/
        # @name order
        POST {{host}}/orders
        Content-Type: application/json

        < ./body.json

        ### Off
        # @weight 0
        DELETE /orders/{{unknown}}

        ###
        localhost:8080/health?token=abc
        ###
        """.replace("\n", "\r\n"));

        assertThat(requests)
                .extracting(
                        Request::name,
                        Request::weight,
                        Request::method,
                        each -> filled(each, "7").target(),
                        each -> filled(each, "7").body())
                .containsExactly(
                        tuple("A product", 3, "GET", "/api/products/7?lang=en&page=2&size=5", ""),
                        tuple("order", 1, "POST", "/orders", "{\"id\": 7}\n"),
                        tuple("GET at line 27", 1, "GET", "/health?token=abc", ""));
        assertThat(requests.get(0).headers()).containsExactly(Map.entry("Host", "north.shop.example"));
    }

    @Test
    void aValueStaysOneValueWhereverItStands() throws IOException {
        Request.Filled sent = filled(
                read("POST /{{id}}/caf\u00e9?q={{id}}\nX-Id: {{id}}\nContent-Type: application/json\n\n\"{{id}}\"")
                        .get(0),
                "/a&\"\r\n$1");

        assertThat(sent.target()).isEqualTo("/%2Fa%26%22%0D%0A%241/caf%C3%A9?q=%2Fa%26%22%0D%0A%241");
        assertThat(sent.headers().get(0).getValue()).isEqualTo("/a&\"  $1");
        assertThat(sent.body()).isEqualTo("\"/a&\\\"\\r\\n$1\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ann open-sesame", "ann:open-sesame", "YW5uOm9wZW4tc2VzYW1l"})
    void aBasicLoginIsEncodedOnce(String login) throws IOException {
        assertThat(sent("GET /\nAuthorization: Basic " + login).headers())
                .containsExactly(Map.entry("Authorization", "Basic YW5uOm9wZW4tc2VzYW1l"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "$random.integer(1, 3);[12]",
                "$randomInt 4 6;[45]",
                "$randomInt;\\d{1,3}",
                "$random.float(1, 2);1\\.\\d+",
                "$timestamp -1 d;\\d{10}",
                "$isoTimestamp;\\d{4}-.{5}T.{12}Z",
                "$datetime rfc1123;\\w{3}, .* GMT",
                "$guid;[\\da-f-]{36}",
                "$random.hexadecimal(3);[\\da-f]{3}",
                "$random.email;\\w+@example.com"
            })
    void aDynamicVariableHasTheEditorsRange(String variable, String form) throws IOException {
        Request request = read("POST /\n\n{{" + variable + "}}").get(0);

        assertThat(Stream.generate(() -> filled(request, "").body()).limit(30)).allMatch(body -> body.matches(form));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{{host}}", "http://localhost:8080", "http://{{host}}:{{port}}"})
    void aReplysValueMayBeThePathOrTheWholeUrl(String host) throws IOException {
        Request read = read("# @name add\nPOST /\n###\nGET " + host + "{{add.response.headers.Location}}")
                .get(1);

        assertThat(Stream.of("/items/1", "items/1", "http://elsewhere/items/1")
                        .map(location -> read.filled(new Request.Values(
                                        Map.of(), Map.of(read.uses().get(0), location), new SplittableRandom()))
                                .target()))
                .containsOnly("/items/1");
    }

    @Test
    void aGraphQlQueryIsSentAsJson() throws IOException {
        assertThat(read("GRAPHQL http://localhost/graphql\n\nquery { kettle(id: 4) { colour } }")
                        .get(0))
                .satisfies(request -> {
                    assertThat(request.method()).isEqualTo("POST");
                    assertThat(filled(request, ""))
                            .isEqualTo(new Request.Filled(
                                    "/graphql",
                                    List.of(Map.entry("Content-Type", "application/json")),
                                    "{\"query\": \"query { kettle(id: 4) { colour } }\"}"));
                });
        assertThat(sent("POST /\nX-REQUEST-TYPE: GraphQL\n\nquery {\n a }\n\n{\"n\": {{id}} }")
                        .body())
                .isEqualTo("{\"query\": \"query {\\n a }\", \"variables\": {\"n\": 7 }}");
    }

    @Test
    void aFileIsSentByteForByte() throws IOException {
        Files.write(folder.resolve("six.bin"), new byte[] {0, -1, '\r', '\n', '{', -128});

        assertThat(sent("POST /\nContent-Type: multipart/form-data; boundary=cut\n\n--cut\n\n< ./six.bin\n--cut--\n")
                        .body())
                .isEqualTo("--cut\r\n\r\n\0\u00ff\r\n{\u0080\r\n--cut--");
    }

    @Test
    void aBodyKeepsWhatOnlyLooksLikeAComment() throws IOException {
        assertThat(sent("POST /\nContent-Type: text/markdown\n\ntext\n# Heading\nmore\n\n# a comment")
                        .body())
                .isEqualTo("text\n# Heading\nmore");
        assertThat(sent("POST /\nContent-Type: application/json\n\n{\n// \"a\": 1\n}")
                        .body())
                .isEqualTo("{\n}");
        assertThat(sent("POST /\nContent-Type: application/x-www-form-urlencoded\n\na = b c\n&d = \u00e9")
                        .body())
                .isEqualTo("a=b%20c&d=%C3%A9");
    }

    @Test
    void anEnvironmentIsChosenAndItsPrivateTwinWins() throws IOException {
        Files.writeString(
                folder.resolve("http-client.env.json"),
                "{\"dev\": {\"base\": \"http://a/api\", \"key\": \"x\"}, \"prod\": {\"base\": \"http://b\"}}");
        Files.writeString(folder.resolve("http-client.private.env.json"), "{\"dev\": {\"key\": \"hunter2\"}}");

        assertThat(read("GET {{base}}/{{key}}", "dev").get(0)).satisfies(request -> {
            assertThat(request.target()).isEqualTo("/api/hunter2");
            assertThat(request.privateWords()).contains("hunter2");
        });
        assertThatThrownBy(() -> read("GET {{base}}/a")).hasMessageContaining("--env dev or prod");
    }

    @Test
    void loginsAreLeftOutAndOtherRepliesMakeChains() throws IOException {
        List<Request> requests = read("""
        # @once
        POST /users
        ###
        # @name login
        POST /token

        > {% client.global.set("unused", Date.now()); %}
        ### add
        # @weight 4
        POST /notes
        Authorization: Bearer {{login.response.body.$.tokens[0]['access']}}

        > {%
            const note = response.body;
            client.test("made", function () { client.global.set("note", note.id); });
            client.global.set('where', response.headers.valueOf("Location"));
        %}
        ### search
        GET /notes
        ### read
        GET {{where}}?id={{note}}
        """);
        Chains chains = Chains.of(requests);

        assertThat(chains.all()).hasToString("[[add, read], [search]]");
        assertThat(chains.weight(requests.get(4))).isEqualTo(4);
        assertThat(requests.get(2).uses()).containsExactly(new ReplyValue(5, null, "/tokens/0/access"));
        assertThat(requests.get(4).uses())
                .containsExactly(new ReplyValue(10, "Location", ""), new ReplyValue(10, null, "/id"));
    }

    private List<Request> afterHandler(String script) throws IOException {
        return read("POST /login\n\n> {%\n" + script.replace("set(", "client.global.set(\"jwt\", ")
                + "\n%}\n###\nGET /me\nAuthorization: {{jwt}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '@', textBlock = """
            set("Bearer " + response.body.token) ~ Bearer reply
            const body = response.body; set(`Bearer ${body.token}!`) ~ Bearer reply!
            const header = 'a+b ' + String(response.body.token); set(header) ~ a+b reply
            set(""); client.assert(response.body?.a && response.body.b); set(response.body.token) ~ reply
            var json = JSON.parse(response.body), n = 1; if (json.token == null) { n++ } set(json.token) ~ reply
            if (response.status === 200) { set(response.body.token) } else { client.log("none") } ~ reply
            set(response.body.token); /* set("old") */ // set("older") ~ reply
            client.log("if http://a"); set(<NL>response.body.token<NL>) ~ reply
            try { set(response.body.token) } catch (e) { client.log("failed") } ~ reply
            """)
    void aHandlerJoinsTheReplysValuesWithText(String script, String sent) throws IOException {
        List<Request> requests = afterHandler(script.replace("<NL>", "\n"));

        assertThat(filled(requests.get(1), "").headers()).containsExactly(Map.entry("Authorization", sent));
        assertThat(requests.get(1).uses()).containsExactly(new ReplyValue(1, null, "/token"));
        assertThat(Chains.of(requests).loaded()).containsExactly(requests.get(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "let t = response.body.token; t = 'Bearer ' + t; set(t)",
                "let t = response.body.token; t += '!'; set(t)",
                "const body = response.body; body.token = 'x'; set(body.token)",
                "const t = response.body.token\n    .toUpperCase()\nset(t)",
                "if (response.status === 401) set('expired')",
                "if (response.body.a) { set(response.body.a) } else { set(response.body.b) }",
                "if (response.body.token) { set(response.body.token) } set('fixed')",
                "if (response.body.token) { set(response.body.token) } else { client.log('none') } set('fixed')",
                "set(response.body.token); if (response.status === 200) { set('fixed') }",
                "set('none'); if (response.body.no) set(response.body.token)",
                "set('none'); response.body.no && set(response.body.token)",
                "set('none'); if (response.body.ok) client.exit(); set(response.body.token)",
                "if (response.body.ok) set('fine'); else set(response.body.token)",
                "if (response.body.no) { set(response.body.token) } else { set('') }",
                "set(response.body.empty || response.body.token)",
                "set(response.body.nil ?? 'none')",
                "set('a' + response.body.a || 'b')",
                "set(response.body.id + 1)",
                "set(response.body.a || response.body.b ? 1 : 2)",
                "set(String(response.body.a) + String(response.body.b))",
                "var t = t.next; set(t)"
            })
    void aHandlerWhoseOutcomeIsNotKnownIsRefused(String script) {
        assertThatThrownBy(() -> afterHandler(script)).hasMessageContaining("cannot tell what this sets jwt to");
    }

    @Test
    void aLaterHandlerReplacesAValueOnlyWhereNoBranchDecides() throws IOException {
        String file = """
                POST /a

                > {%% client.global.set("made", response.body.id) %%}
                ###
                POST /b

                > {%% %s client.global.set("made", response.body.id) %%}
                ###
                GET /{{made}}
                """;

        assertThat(read(file.formatted("")).get(2).uses()).containsExactly(new ReplyValue(5, null, "/id"));
        assertThatThrownBy(() -> read(file.formatted("if (response.body.no)")))
                .hasMessageContaining("line 7: pgduel runs no JavaScript");
    }

    @ParameterizedTest
    @CsvSource({
        "/whole, 2",
        "/hundred, 100",
        "/large, 12345678.5",
        "/id, 9007199254740993",
        "/items/length, 3",
        "/box/length, 40"
    })
    void aReplysNumberIsWrittenPlainly(String pointer, String sent) {
        String body = """
                {"whole": 2.0, "hundred": 100.0, "large": 12345678.50, "id": 9007199254740993, "items": [7, 8, 9], "box": {"length": 40}}""";

        assertThat(new ReplyValue(1, null, pointer).in(name -> Optional.empty(), body))
                .hasValue(sent);
    }

    @Test
    void aShortHandlerThatWouldJoinBillionsOfPiecesIsRefused() {
        StringBuilder script = new StringBuilder("const v0 = response.body.token;");
        for (int level = 1; level <= 5; level++) {
            script.append("const v" + level + " = ''" + (" + v" + (level - 1)).repeat(100) + ";");
        }

        assertThatThrownBy(() -> afterHandler(script + "set(v5)"))
                .hasMessageContaining("cannot tell what this sets jwt to");
    }

    @Test
    void aTitleLosesItsFrame() throws IOException {
        assertThat(
                        read(
                                "### ---\n### 1. Add\n### ---\nGET /\n### DEMO ###\nGET /\n### @name C#\nGET /\n### ===\nGET /"))
                .extracting(Request::name)
                .containsExactly("1. Add", "DEMO", "C#", "GET at line 10");
    }

    @ParameterizedTest
    @CsvSource({
        "GET /, 302, false",
        "GET /, 304, true",
        "POST /, 302, true",
        "POST /, 400, false",
        "# @expect 404;GET /, 404, true",
        "# @expect 201;POST /, 200, false"
    })
    void aStatusIsRightOrAnError(String text, int status, boolean right) throws IOException {
        assertThat(read(text.replace(';', '\n')).get(0).accepts(status)).isEqualTo(right);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "GET /{{nothing}}|line 1: {{nothing}} has no value",
                "GET {{host}}{{path}}|line 1: {{path}} has no value",
                "GET http://a{{id}}|line 1: a variable follows the host",
                "'# @onse;GET /'|line 1: there is no @onse",
                "GET {{base}}carts|line 1: {{base}} has no value",
                "POST /a;hunter2 is my body|line 2: this is not a header",
                "GET /a;;GET /b|line 3: this would be sent as the body",
                "'# @weight many;GET /a'|line 1: a weight is",
                "Bearer hunter2|line 1: this is not the start",
                "'# nothing'|has no request",
                "@who = ann;GET /;A: {{$base64 {{who}}:hunter2}}|line 3: pgduel does not know the variable $base64",
                "GET /;A: {{$base64 {{id}}:hunter2}}|line 2: pgduel does not know the variable $base64",
                "GET /;A: {{$auth.token(\"hunter2\")}}|line 2: pgduel cannot log in through OAuth",
                "@a = x{{a}};GET /{{a}}|line 2: a variable here is defined by itself",
                "GET /{{a.response.body.$.id}}|line 1: no request above",
                "GET /;;> {% client.global.set(\"a\", sign(\"hunter2\")) %};###;GET /{{a}}|line 3: pgduel runs no JavaScript"
            })
    void aMistakeIsNamedByItsLineAndNotQuoted(String text, String message) {
        assertThatThrownBy(() -> read(text.replace(';', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
