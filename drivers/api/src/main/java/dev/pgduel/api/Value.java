package dev.pgduel.api;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A value of a type that Java has no class for. Each adapter binds it as its library advises. Its {@code toString} is
 * the text that PostgreSQL reads. Numbers, text, {@code byte[]}, UUIDs and {@code java.time} values need none of these.
 */
public sealed interface Value extends Serializable {
    /** A json or jsonb document. */
    record Json(String text, boolean isJsonb) implements Value {
        @Override
        public String toString() {
            return text;
        }
    }

    /** An interval, in the three parts that the server keeps. */
    record Interval(int months, int days, long micros) implements Value {
        @Override
        public String toString() {
            return months + " months " + days + " days " + micros + " microseconds";
        }
    }

    /**
     * An array of one dimension.
     *
     * @param elementType its name in {@code pg_type}, such as {@code int4}
     * @param elements an array of the elements' own class, such as {@code Integer[]}, which is not copied
     */
    @SuppressWarnings(
            "ArrayRecordComponent") // The libraries take an array, and a copy for each call would be measured.
    record Array(String elementType, @Nullable Object[] elements) implements Value {
        @Override
        public String toString() {
            return text(elements);
        }
    }

    /** A value of a domain, given as one of its base type. */
    record Domain(Object base) implements Value {
        @Override
        public String toString() {
            return text(base);
        }
    }

    /**
     * Text whose type is left to the server, as for an enum.
     *
     * @param type its name where that is known, for a library that takes no text for some types
     */
    record Untyped(String text, String type) implements Value {
        /** Text of a type that is not known. */
        public Untyped(String text) {
            this(text, "");
        }

        @Override
        public String toString() {
            return text;
        }
    }

    /** The text that PostgreSQL reads as this value. */
    static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof Object[] elements) {
            return Arrays.stream(elements)
                    .map(each -> each == null
                            ? "NULL"
                            : each instanceof Object[]
                                    ? text(each)
                                    : '"' + text(each).replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                    .collect(joining(",", "{", "}"));
        }
        return value.toString();
    }
}
