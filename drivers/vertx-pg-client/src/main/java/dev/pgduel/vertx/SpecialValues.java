package dev.pgduel.vertx;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Value;
import io.vertx.sqlclient.data.Numeric;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Vert.x sends dates, times and numbers only in binary. These are its objects for the values that other drivers send as text. */
final class SpecialValues {

    /** An array of enums is text too, and Vert.x sends that as it is. */
    private static final Pattern BINARY_TYPES = Pattern.compile(
            "(numeric|date|time(stamp)? with(out)? time zone)(\\[])?"
                    + "|(smallint|integer|bigint|real|double precision|boolean|uuid|text|character( varying)?|bytea|interval|jsonb?)\\[]");

    private static final Pattern MOMENT =
            Pattern.compile("(\\d+)-(\\d\\d)-(\\d\\d) ?(\\d\\d:[\\d:.]+)?(Z|[-+][\\d:]+)?( BC)?");

    private SpecialValues() {}

    static boolean takes(Value.Untyped value) {
        return BINARY_TYPES.matcher(value.type()).matches();
    }

    static Object of(Value.Untyped value) {
        String text = value.text();
        if (value.type().equals("numeric") && text.equals("NaN")) {
            return Numeric.NaN;
        }
        Matcher parts = MOMENT.matcher(text);
        LocalDateTime local;
        ZoneOffset offset = ZoneOffset.UTC;
        // Vert.x would write an infinite timestamp as the last finite one.
        if (text.endsWith("infinity") && value.type().equals("date")) {
            local = text.startsWith("-") ? LocalDateTime.MIN : LocalDateTime.MAX;
        } else if (parts.matches()) {
            int year = Integer.parseInt(parts.group(1));
            local = LocalDate.of(
                            parts.group(6) == null ? year : 1 - year,
                            Integer.parseInt(parts.group(2)),
                            Integer.parseInt(parts.group(3)))
                    .atTime(LocalTime.parse(requireNonNullElse(parts.group(4), "00:00")));
            offset = ZoneOffset.of(requireNonNullElse(parts.group(5), "Z"));
        } else {
            throw refusal(value);
        }
        return switch (value.type()) {
            case "date" -> local.toLocalDate();
            case "timestamp without time zone" -> local;
            case "timestamp with time zone" -> local.atOffset(offset);
            default -> throw refusal(value);
        };
    }

    private static BadInputException refusal(Value.Untyped value) {
        return refusal(
                value.type().endsWith("[]") ? "an array of several dimensions or with a special value" : value.text(),
                value.type());
    }

    static BadInputException refusal(String what, String type) {
        return new BadInputException("Vert.x cannot send " + what + " as the type " + type
                + ". Cast its variable, as in :name::text::" + type + ", or leave Vert.x out.");
    }
}
