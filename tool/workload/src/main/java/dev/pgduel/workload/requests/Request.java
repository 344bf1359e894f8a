package dev.pgduel.workload.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.core5.net.PercentCodec;

/**
 * One request of a file. Its texts may hold {@code {{name}}}, which {@link #filled} replaces.
 *
 * @param target a path with its query, and never a host
 * @param secrets the values that its file has read from environment variables
 */
public record Request(
        String name,
        int weight,
        String method,
        String target,
        List<Map.Entry<String, String>> headers,
        String body,
        List<String> secrets) {
    /** A shorter text is too likely to stand in a log by chance. */
    public static final int SHORTEST_SECRET = 6;

    static final Pattern VARIABLE = Pattern.compile("\\{\\{\\s*+([^{}\\n]{1,200}?)\\s*+}}");

    private static final Pattern UNFIT_FOR_URL = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]+");
    private static final Pattern UNFIT_FOR_XML = Pattern.compile("[<>&\"']");

    /** The request as it is sent. Each value is escaped for the place that it stands in, so it stays one value. */
    public Request filled(UnaryOperator<String> values) {
        return new Request(
                name,
                weight,
                method,
                fitForUrl(fill(target, values, Request::inUrl)).replaceFirst("^/*", "/"),
                headers.stream()
                        .map(header -> Map.entry(
                                header.getKey(),
                                fill(header.getValue(), values, value -> value.replaceAll("\\p{Cntrl}", " "))))
                        .toList(),
                fill(body, values, this::inBody),
                secrets);
    }

    private static String fitForUrl(String text) {
        return UNFIT_FOR_URL.matcher(text).replaceAll(found -> inUrl(found.group()));
    }

    private String inBody(String value) {
        String type = contentType();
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

    String contentType() {
        return headers.stream()
                .filter(header -> header.getKey().equalsIgnoreCase("Content-Type"))
                .map(header -> header.getValue().toLowerCase(Locale.ROOT))
                .findFirst()
                .orElse("");
    }

    private static String fill(String text, UnaryOperator<String> values, UnaryOperator<String> escape) {
        return VARIABLE.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(escape.apply(values.apply(found.group(1)))));
    }

    /** Whether HTTP forbids its method to change anything. */
    public boolean isSafe() {
        return method.matches("GET|HEAD|OPTIONS");
    }

    /** Its secrets as they are read and as they are sent, and the words of its headers and its body that may be others. */
    public Stream<String> privateWords() {
        return Stream.concat(
                secrets.stream().flatMap(secret -> Stream.of(secret, inUrl(secret), fitForUrl(secret))),
                Stream.concat(headers.stream().map(Map.Entry::getValue), Stream.of(body))
                        .flatMap(Pattern.compile("[\\s\"',;:=&{}]+")::splitAsStream)
                        .filter(word -> word.length() >= SHORTEST_SECRET));
    }

    /** Headers and bodies are never printed. */
    @Override
    public String toString() {
        return name;
    }
}
