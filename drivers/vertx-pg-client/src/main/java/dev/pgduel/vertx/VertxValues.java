package dev.pgduel.vertx;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Value;
import io.netty.util.NetUtil;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.pgclient.data.Cidr;
import io.vertx.pgclient.data.Inet;
import io.vertx.pgclient.data.Interval;
import io.vertx.sqlclient.Tuple;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** Binds and reads the types that Java has no class for, with those of Vert.x. */
final class VertxValues {
    private static final long MILLION = 1_000_000;

    private VertxValues() {}

    /** As {@code Client.bindable}. Vert.x takes each type from the server, and wants text for an enum or a domain. */
    static Object bindable(Object value) {
        if (value instanceof byte[] bytes) {
            return Buffer.buffer(bytes);
        }
        if (value instanceof Value.Json json) {
            try {
                return requireNonNullElse(Json.decodeValue(json.text()), Tuple.JSON_NULL);
            } catch (DecodeException e) {
                throw new BadInputException("\"" + json + "\" is not JSON. Correct that value.", e);
            }
        }
        if (value instanceof Value.Interval span) {
            long seconds = span.micros() / MILLION;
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
        if (value instanceof Value.Array array) {
            return elements(array.elements());
        }
        return value instanceof Value ? value.toString() : value;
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
