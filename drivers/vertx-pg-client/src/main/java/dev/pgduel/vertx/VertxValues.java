package dev.pgduel.vertx;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Value;
import io.netty.util.NetUtil;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.pgclient.data.Cidr;
import io.vertx.pgclient.data.Inet;
import io.vertx.pgclient.data.Interval;
import io.vertx.sqlclient.Tuple;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds and reads the types that Java has no class for, with those of Vert.x. */
final class VertxValues {
    private static final long MILLION = 1_000_000;
    private static final JsonFactory JSON = new JsonFactory();

    private VertxValues() {}

    /** As {@code Client.bindable}. Vert.x takes each type from the server, and wants text for an enum or a domain. */
    static Object bindable(Object value) {
        if (value instanceof byte[] bytes) {
            return Buffer.buffer(bytes);
        }
        if (value instanceof Value.Json json) {
            return document(json);
        }
        if (value instanceof Value.Interval span) {
            long seconds = span.micros() / MILLION;
            if (Math.abs(span.days()) >= 30 || Math.abs(seconds) >= 86_400 || span.days() * seconds < 0) {
                throw SpecialValues.refusal(
                        "an interval of 30 days or 24 hours or more, or of mixed signs,", "interval");
            }
            return new Interval(
                    0,
                    span.months(),
                    span.days(),
                    (int) (seconds / 3_600),
                    (int) (seconds / 60 % 60),
                    (int) (seconds % 60),
                    (int) (span.micros() % MILLION));
        }
        if (value instanceof Value.Untyped untyped
                && (untyped.type().equals("inet") || untyped.type().equals("cidr"))) {
            String[] parts = untyped.text().split("/", 2);
            InetAddress address = NetUtil.createInetAddressFromIpAddressString(parts[0]);
            if (address == null || (parts.length == 2 && !parts[1].matches("\\d{1,3}"))) {
                throw new BadInputException("\"" + untyped + "\" is not an IP address. Correct that value.");
            }
            Integer mask = parts.length == 2 ? Integer.valueOf(parts[1]) : null;
            return untyped.type().equals("inet")
                    ? new Inet().setAddress(address).setNetmask(mask)
                    : new Cidr().setAddress(address).setNetmask(mask);
        }
        if (value instanceof Value.Untyped untyped && SpecialValues.takes(untyped)) {
            return SpecialValues.of(untyped);
        }
        if (value instanceof Value.Array array) {
            return elements(array.elements());
        }
        return value instanceof Value ? value.toString() : value;
    }

    /** Vert.x takes a document only as objects, and its own parser would round each decimal number to a double. */
    private static Object document(Value.Json json) {
        try (JsonParser parser = JSON.createParser(json.text())) {
            // A json column would keep both values of a key that is given twice.
            parser.configure(JsonParser.Feature.STRICT_DUPLICATE_DETECTION, !json.isJsonb());
            parser.nextToken();
            Object document = node(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "There is more than one document.");
            }
            return requireNonNullElse(document, Tuple.JSON_NULL);
        } catch (IOException e) {
            throw new BadInputException(
                    "Vert.x cannot send one of the JSON values, which is not JSON or has a key twice. Correct it, or cast its variable, as in :name::text::json.",
                    e);
        }
    }

    private static @Nullable Object node(JsonParser parser) throws IOException {
        if (parser.isExpectedStartObjectToken()) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                fields.put(name, node(parser));
            }
            return new JsonObject(fields);
        }
        if (parser.isExpectedStartArrayToken()) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(node(parser));
            }
            return new JsonArray(elements);
        }
        if (parser.currentToken() == null) {
            throw new JsonParseException(parser, "There is no document.");
        }
        return switch (parser.currentToken()) {
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_STRING -> parser.getText();
            default -> null;
        };
    }

    private static Object elements(@Nullable Object[] given) {
        @Nullable
        Object[] own = given instanceof byte[][]
                ? new Buffer[given.length]
                : given instanceof Value.Interval[]
                        ? new Interval[given.length]
                        : given instanceof Value.Json[] ? new Object[given.length] : null;
        for (int i = 0; own != null && i < own.length; i++) {
            Object element = given[i];
            own[i] = element == null ? null : bindable(element);
        }
        return own == null ? given : own;
    }

    /** As {@code Client.portable}. */
    static Object portable(Object decoded, boolean isJson) {
        if (decoded == Tuple.JSON_NULL) {
            return new Value.Json("null", true);
        }
        if (decoded instanceof JsonObject
                || decoded instanceof JsonArray
                || (isJson && !(decoded instanceof Object[]))) {
            return new Value.Json(Json.encode(decoded), true);
        }
        if (decoded instanceof Interval span) {
            return new Value.Interval(
                    12 * span.getYears() + span.getMonths(),
                    span.getDays(),
                    (3_600L * span.getHours() + 60L * span.getMinutes() + span.getSeconds()) * MILLION
                            + span.getMicroseconds());
        }
        return decoded instanceof Buffer buffer ? buffer.getBytes() : decoded;
    }
}
