package dev.pgduel.workload.requests;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pgduel.results.store.Json;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value that a request takes from the reply to an earlier one.
 *
 * @param source the line on which that earlier request starts
 * @param header the name of a header, or null for a value of the body
 * @param pointer its place in a JSON body, which is empty for the whole body
 */
public record ReplyValue(int source, @Nullable String header, String pointer) {
    private static final Pattern STEP =
            Pattern.compile("\\??\\.([\\w$-]+)|\\[\\s*(\\d+)\\s*]|\\[\\s*['\"]([^'\"]*)['\"]\\s*]");

    /** Reads a path such as {@code .items[0]['id']}, which JavaScript and JSONPath write alike. It is empty for any other. */
    static Optional<ReplyValue> ofBody(int source, String path) {
        JsonPointer pointer = JsonPointer.empty();
        Matcher step = STEP.matcher(path);
        for (int at = 0; at < path.length(); at = step.end()) {
            if (!step.region(at, path.length()).lookingAt()) {
                return Optional.empty();
            }
            pointer = pointer.appendProperty(Stream.of(step.group(1), step.group(2), step.group(3))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow());
        }
        return Optional.of(new ReplyValue(source, null, pointer.toString()));
    }

    /** Finds the value in a reply. A string comes without its quotes, a number as plain digits, and an object or an array as JSON. */
    public Optional<String> in(Function<String, Optional<String>> headers, String body) {
        if (header != null) {
            return headers.apply(header);
        }
        if (pointer.isEmpty()) {
            return Optional.of(body);
        }
        try {
            JsonNode root = Json.MAPPER.readTree(body);
            JsonPointer path = JsonPointer.compile(pointer);
            return pointer.endsWith("/length") && root.at(path.head()) instanceof ArrayNode array
                    ? Optional.of(String.valueOf(array.size()))
                    : text(root.at(path));
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> text(JsonNode node) {
        if (node.isFloatingPointNumber() && Double.isFinite(node.doubleValue())) {
            return Optional.of(
                    BigDecimal.valueOf(node.doubleValue()).stripTrailingZeros().toPlainString());
        }
        return node.isMissingNode() || node.isNull()
                ? Optional.empty()
                : Optional.of(node.isValueNode() ? node.asText() : node.toString());
    }

    /** Names its place in a reply, for a message. */
    public String place() {
        return header != null ? "the header " + header : "a JSON body with " + pointer;
    }
}
