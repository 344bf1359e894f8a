package dev.pgduel.harness.workload;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Value;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A type that is neither an array nor a domain. Every driver is given the same Java value of it. */
public enum ValueType {
    TEXT(String.class),
    SMALLINT(Short.class),
    INTEGER(Integer.class),
    BIGINT(Long.class),
    NUMERIC(BigDecimal.class),
    REAL(Float.class),
    DOUBLE_PRECISION(Double.class),
    BOOLEAN(Boolean.class),
    UUID(java.util.UUID.class),
    DATE(LocalDate.class),
    TIMESTAMP_WITHOUT_TIME_ZONE(LocalDateTime.class),
    TIMESTAMP_WITH_TIME_ZONE(OffsetDateTime.class),
    TIME_WITHOUT_TIME_ZONE(LocalTime.class),
    TIME_WITH_TIME_ZONE(OffsetTime.class),
    INTERVAL(Value.Interval.class),
    BYTEA(byte[].class),
    JSON(Value.Json.class),
    JSONB(Value.Json.class),
    /** An enum, or any type that is not named above. */
    OTHER(Value.Untyped.class);

    final Class<?> javaClass;

    ValueType(Class<?> javaClass) {
        this.javaClass = javaClass;
    }

    /** The type that the server calls by this name. */
    public static ValueType named(String name) {
        return name.matches("character( varying)?|name")
                ? TEXT
                : Arrays.stream(values())
                        .filter(type -> type.toString().equals(name))
                        .findFirst()
                        .orElse(OTHER);
    }

    /**
     * A value as this type, in a session of a time zone. Text must be as the server prints it. A value that Java has no object
     * for, such as an infinite date, stays text. It throws {@link BadInputException} where the value does not fit.
     */
    public @Nullable Object convert(@Nullable Object value, ZoneId zone) {
        try {
            return value == null
                    ? null
                    : switch (this) {
                        case TEXT -> Scalars.text(value);
                        case SMALLINT -> Short.valueOf(Scalars.text(value));
                        case OTHER -> new Value.Untyped(Scalars.text(value));
                        case JSON, JSONB -> new Value.Json(Scalars.text(value), this == JSONB);
                        case BYTEA -> value instanceof byte[] ? value : Literals.bytes(value.toString());
                        case INTERVAL ->
                            value instanceof Value.Interval ? value : Literals.interval(Scalars.text(value));
                        case INTEGER -> Integer.valueOf(Math.toIntExact(whole(value)));
                        case BIGINT -> Long.valueOf(whole(value));
                        case NUMERIC -> value instanceof BigDecimal ? value : numeric(Scalars.text(value));
                        case REAL ->
                            value instanceof Number number
                                    ? Float.valueOf(number.floatValue())
                                    : Float.valueOf(value.toString());
                        case DOUBLE_PRECISION ->
                            value instanceof Number number
                                    ? Double.valueOf(number.doubleValue())
                                    : Double.valueOf(value.toString());
                        case BOOLEAN -> value instanceof Boolean ? value : truth(value.toString());
                        case UUID ->
                            value instanceof java.util.UUID ? value : java.util.UUID.fromString(value.toString());
                        case DATE,
                                TIMESTAMP_WITHOUT_TIME_ZONE,
                                TIMESTAMP_WITH_TIME_ZONE,
                                TIME_WITHOUT_TIME_ZONE,
                                TIME_WITH_TIME_ZONE -> Times.convert(value, this, zone);
                    };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new BadInputException(
                    "\"" + value + "\" is not a value of type " + this
                            + ". Write values as PostgreSQL prints them, or cast the placeholder.",
                    e);
        }
    }

    private static Object numeric(String text) {
        return text.equals("NaN") || text.endsWith("Infinity")
                ? new Value.Untyped(text, "numeric")
                : new BigDecimal(text);
    }

    private static long whole(Object value) {
        return value instanceof Long || value instanceof Integer
                ? ((Number) value).longValue()
                : new BigDecimal(value.toString()).longValueExact();
    }

    private static Boolean truth(String text) {
        return text.matches("[01]") ? text.equals("1") : Scalars.truth(text).orElseThrow(IllegalArgumentException::new);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
