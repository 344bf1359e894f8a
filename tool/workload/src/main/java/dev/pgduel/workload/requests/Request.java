package dev.pgduel.workload.requests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hc.core5.net.PercentCodec;
import org.jspecify.annotations.Nullable;

/**
 * One request of a file. Its texts may hold {@code {{name}}}, which {@link #filled} replaces.
 *
 * @param line the line on which it starts, which identifies it
 * @param once whether it has {@code # @once}
 * @param keepsCookies false if it has {@code # @no-cookie-jar}, and so neither sends nor stores any
 * @param expected the status of its {@code # @expect}
 * @param target a path with its query, or a reply's value that holds those
 * @param uses the values of earlier replies that stand in it as {@code {{#0}}} and so on
 * @param secrets the values that its file has read from outside itself
 */
public record Request(
        String name,
        int line,
        int weight,
        boolean once,
        boolean keepsCookies,
        @Nullable Integer expected,
        String method,
        String target,
        List<Map.Entry<String, String>> headers,
        List<Piece> body,
        boolean isGraphQl,
        List<ReplyValue> uses,
        List<String> secrets) {
    /** A shorter text is too likely to stand in a log by chance. */
    public static final int SHORTEST_SECRET = 6;

    static final Pattern VARIABLE = Pattern.compile("\\{\\{\\s*+([^{}\\n]{1,200}?)\\s*+}}");
    private static final Pattern UNFIT_FOR_URL = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]+");
    private static final Pattern UNFIT_FOR_XML = Pattern.compile("[<>&\"']");
    private static final Pattern BASIC = Pattern.compile("(?i)Basic\\s+(?:(\\S+)\\s+(.+)|(\\S*:\\S*))");
    private static final Pattern GRAPHQL_VARIABLES = Pattern.compile("(?s)(.*?})\\s*\n\\s*(\\{\\s*(?:\".*)?})\\s*");
    private static final int NOT_MODIFIED = 304;

    /** A part of a body. One that is bytes has a character for each, and no variables. */
    public record Piece(String text, boolean isBytes) {}

    /** What is sent. The body has a character for each of its bytes. */
    public record Filled(String target, List<Map.Entry<String, String>> headers, String body) {
        public byte[] bytes() {
            return body.getBytes(ISO_8859_1);
        }
    }

    /** The values of one sending. */
    public record Values(Map<String, String> params, Map<ReplyValue, String> replies, SplittableRandom random) {}

    /**
     * Returns the request as it is sent. A {@code --param} is escaped for the place that it stands in, so it stays one value.
     * Other values are put in as they are, which is what the editors do.
     */
    public Filled filled(Values values) {
        List<Map.Entry<String, String>> sent = headers.stream()
                .map(header -> Map.entry(
                        header.getKey(),
                        withBasic(
                                header.getKey(),
                                fill(header.getValue(), values, value -> value).replaceAll("\\p{Cntrl}", " "))))
                .toList();
        String type = header(headers, "Content-Type").orElse("").toLowerCase(Locale.ROOT);
        StringBuilder bytes = new StringBuilder();
        for (Piece piece : body) {
            bytes.append(piece.isBytes ? piece.text : asBytes(fill(piece.text, values, value -> inBody(value, type))));
        }
        String whole = bytes.toString();
        if (isGraphQl || type.contains("urlencoded")) {
            String text = new String(whole.getBytes(ISO_8859_1), UTF_8);
            whole = asBytes(isGraphQl ? graphQl(text) : fitForUrl(text));
        }
        // A reply's value may be a whole URL.
        String path = fill(target, values, Request::inUrl).replaceFirst("^(?:\\w+://[^/?]*)?/*", "/");
        return new Filled(fitForUrl(path), sent, whole);
    }

    private static String asBytes(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private String fill(String text, Values values, UnaryOperator<String> escape) {
        return VARIABLE.matcher(text).replaceAll(found -> {
            String variable = found.group(1);
            String param = values.params.get(variable);
            return Matcher.quoteReplacement(
                    param != null
                            ? escape.apply(param)
                            : variable.startsWith("#")
                                    ? requireNonNull(
                                            values.replies.get(uses.get(Integer.parseInt(variable.substring(1)))))
                                    : DynamicValues.named(variable)
                                            .orElseThrow()
                                            .apply(values.random));
        });
    }

    /** Both editors encode a user and a password that are written in plain text. */
    private static String withBasic(String header, String value) {
        Matcher basic = BASIC.matcher(value);
        if (!header.equalsIgnoreCase("Authorization") || !basic.matches()) {
            return value;
        }
        return "Basic "
                + Base64.getEncoder()
                        .encodeToString(requireNonNullElse(basic.group(3), basic.group(1) + ":" + basic.group(2))
                                .getBytes(UTF_8));
    }

    /** The query may be followed by a JSON object with its variables. */
    private static String graphQl(String text) {
        Matcher parts = GRAPHQL_VARIABLES.matcher(text);
        return parts.matches()
                ? "{\"query\": " + TextNode.valueOf(parts.group(1)) + ", \"variables\": " + parts.group(2) + "}"
                : "{\"query\": " + TextNode.valueOf(text) + "}";
    }

    static String withoutHost(String target) {
        return target.replaceFirst("^(?:[^/?]*://)?[^/?]*/*", "/");
    }

    private static String fitForUrl(String text) {
        return UNFIT_FOR_URL.matcher(text).replaceAll(found -> inUrl(found.group()));
    }

    private static String inBody(String value, String type) {
        if (type.contains("json")) {
            return new String(JsonStringEncoder.getInstance().quoteAsString(value));
        }
        if (type.contains("xml")) {
            return UNFIT_FOR_XML
                    .matcher(value)
                    .replaceAll(found -> "&#" + found.group().codePointAt(0) + ";");
        }
        return type.contains("urlencoded") ? inUrl(value) : value;
    }

    private static String inUrl(String value) {
        return PercentCodec.encode(value, UTF_8);
    }

    static Optional<String> header(List<Map.Entry<String, String>> headers, String name) {
        return headers.stream()
                .filter(header -> header.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Whether HTTP forbids its method to change anything. */
    public boolean isSafe() {
        return method.matches("GET|HEAD|OPTIONS");
    }

    /** Whether a status is the right one. A redirected GET has not got what it asked for, and has often been sent to a login page. */
    public boolean accepts(int status) {
        return expected != null
                ? status == expected
                : status < (method.equals("GET") ? 300 : 400) || status == NOT_MODIFIED;
    }

    /** The values of replies that stand in its {@code Authorization}. */
    Stream<ReplyValue> credentials() {
        String authorization = header(headers, "Authorization").orElse("");
        return IntStream.range(0, uses.size())
                .filter(i -> authorization.contains("{{#" + i + "}}"))
                .mapToObj(uses::get);
    }

    /** Its secrets as they are read and as they are sent, and the words of its headers and its body that may be others. */
    public Stream<String> privateWords() {
        return Stream.concat(
                secrets.stream().flatMap(secret -> Stream.of(secret, inUrl(secret), fitForUrl(secret))),
                Stream.concat(
                                headers.stream()
                                        .map(header -> header.getValue() + " "
                                                + withBasic(header.getKey(), header.getValue())),
                                body.stream().filter(piece -> !piece.isBytes).map(Piece::text))
                        .flatMap(Pattern.compile("[\\s\"',;:=&{}]+")::splitAsStream)
                        .filter(word -> word.length() >= SHORTEST_SECRET));
    }

    /** Headers and bodies are never printed. */
    @Override
    public String toString() {
        return name;
    }
}
