package dev.pgduel.harness.workload;

import dev.pgduel.api.BadInputException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The type that the server expects at a placeholder. Every driver is given the same Java value of it. */
public enum ValueType {
    TEXT,
    SMALLINT,
    INTEGER,
    BIGINT,
    NUMERIC,
    REAL,
    DOUBLE_PRECISION,
    BOOLEAN,
    UUID,
    DATE,
    TIMESTAMP_WITHOUT_TIME_ZONE,
    TIMESTAMP_WITH_TIME_ZONE;

    /** The type that the server calls by this name, if it is one that every driver can bind. */
    public static Optional<ValueType> named(String name) {
        return name.matches("character( varying)?|name")
                ? Optional.of(TEXT)
                : Arrays.stream(values())
                        .filter(type -> type.toString().equals(name))
                        .findFirst();
    }

    /** A generated value or a file's text as this type. It throws {@link BadInputException} where that does not fit. */
    public @Nullable Object convert(@Nullable Object value) {
        try {
            return value == null
                    ? null
                    : switch (this) {
                        case TEXT -> value.toString();
                        case SMALLINT -> Short.valueOf(value.toString());
                        case INTEGER -> Integer.valueOf(Math.toIntExact(whole(value)));
                        case BIGINT -> Long.valueOf(whole(value));
                        case NUMERIC -> value instanceof BigDecimal ? value : new BigDecimal(value.toString());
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
                        case DATE ->
                            value instanceof LocalDate ? value : LocalDate.ofInstant(instant(value), ZoneOffset.UTC);
                        case TIMESTAMP_WITHOUT_TIME_ZONE ->
                            value instanceof LocalDateTime
                                    ? value
                                    : LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
                        case TIMESTAMP_WITH_TIME_ZONE ->
                            value instanceof OffsetDateTime
                                    ? value
                                    : instant(value).atOffset(ZoneOffset.UTC);
                    };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new BadInputException(
                    "\"" + value + "\" is not a value of type " + this
                            + ". Write values as PostgreSQL prints them, or cast the placeholder.",
                    e);
        }
    }

    /** A value of this type that a driver has decoded, in a form that is the same for every driver. */
    @SuppressWarnings("JavaUtilDate") // JDBC's types are these.
    @Nullable
    Object received(@Nullable Object value) {
        if (value instanceof java.sql.Timestamp time) {
            return this == TIMESTAMP_WITH_TIME_ZONE ? time.toInstant() : time.toLocalDateTime();
        }
        if (value instanceof java.sql.Date day) {
            return day.toLocalDate();
        }
        return value instanceof OffsetDateTime time ? time.toInstant() : value;
    }

    private static long whole(Object value) {
        return value instanceof Long || value instanceof Integer
                ? ((Number) value).longValue()
                : new BigDecimal(value.toString()).longValueExact();
    }

    private static Boolean truth(String text) {
        if (!text.matches("(?i)t|true|yes|1|f|false|no|0")) {
            throw new IllegalArgumentException();
        }
        return text.matches("(?i)t|true|yes|1");
    }

    /** An ISO date or time. One with no offset is taken as UTC. */
    static Instant instant(Object value) {
        if (value instanceof Instant instant) {
            return instant;
        }
        String text = value.toString().replace(' ', 'T');
        String time = text.contains("T") ? text : text + "T00:00";
        return OffsetDateTime.parse(
                        time.matches(".*T.*[-+Z].*") ? time.replaceFirst("[-+]\\d\\d$", "$0:00") : time + "Z")
                .toInstant();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
