package dev.pgduel.harness.workload;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Value;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a date or a time into one of another type, as the server would if it were sent as text. */
final class Times {
    private static final Pattern ISO = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)?[ T]?(\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)?(Z|[-+]\\d\\d(?::\\d\\d){0,2})?");

    /** Matches the server's text for values that {@code java.time} lacks, or that the libraries do not agree on. */
    private static final Pattern SPECIAL = Pattern.compile("-?infinity|24:00:00.*|\\d{4}-.* BC|\\d{5,7}-\\d\\d-.*");

    private static final DateTimeFormatter DAY_OF_ERA = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR_OF_ERA, 4, 9, SignStyle.NORMAL)
            .appendPattern("-MM-dd")
            .toFormatter(Locale.ROOT);

    /** Each library decodes infinity as some day beyond the server's own range. */
    private static final int FIRST_YEAR = -4713;

    private static final int LAST_YEAR_OF_TIMESTAMPS = 294_276;
    private static final int LAST_YEAR_OF_DATES = 5_874_897;

    /** Before this, JDBC's calendar and time zones differ from those of {@code java.time}, so only its local time is right. */
    private static final long YEAR_1900_MILLIS = -2_208_988_800_000L;

    /** The parts that a value has. */
    record Parts(
            @Nullable LocalDate date,
            @Nullable LocalTime time,
            @Nullable ZoneOffset offset) {
        /** Parses ISO 8601 text, and throws {@link DateTimeException} for any other. */
        static Parts parse(String text) {
            Matcher parts = ISO.matcher(text);
            if (!parts.matches()) {
                throw new DateTimeException(text);
            }
            return new Parts(
                    parts.group(1) == null ? null : LocalDate.parse(parts.group(1)),
                    parts.group(2) == null ? null : LocalTime.parse(parts.group(2)),
                    parts.group(3) == null ? null : ZoneOffset.of(parts.group(3)));
        }

        LocalDateTime dateTime() {
            return required(date).atTime(requireNonNullElse(time, LocalTime.MIDNIGHT));
        }

        /** The server takes a local time that occurs twice for the later one. */
        OffsetDateTime moment(ZoneId zone) {
            return offset != null
                    ? dateTime().atOffset(offset)
                    : dateTime().atZone(zone).withLaterOffsetAtOverlap().toOffsetDateTime();
        }
    }

    private Times() {}

    /** A type without a zone ignores the value's offset. A value without an offset is in the session's zone. */
    static Object convert(Object value, ValueType type, ZoneId zone) {
        if (value instanceof String text && SPECIAL.matcher(text).matches()) {
            return new Value.Untyped(text, type.toString());
        }
        TemporalAccessor known = value instanceof Instant instant
                ? instant.atOffset(ZoneOffset.UTC)
                : value instanceof TemporalAccessor own ? own : null;
        Parts parts = known == null
                ? Parts.parse(value.toString())
                : new Parts(
                        known.query(TemporalQueries.localDate()),
                        known.query(TemporalQueries.localTime()),
                        known.query(TemporalQueries.offset()));
        if (parts.date != null && (parts.date.getYear() < 1 || parts.date.getYear() > 9_999)) {
            return new Value.Untyped(
                    DAY_OF_ERA.format(parts.date) + " " + requireNonNullElse(parts.time, "")
                            + requireNonNullElse(parts.offset, "") + (parts.date.getYear() < 1 ? " BC" : ""),
                    type.toString());
        }
        return switch (type) {
            case DATE -> required(parts.date);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> parts.dateTime();
            case TIMESTAMP_WITH_TIME_ZONE -> parts.moment(zone).withOffsetSameInstant(ZoneOffset.UTC);
            case TIME_WITHOUT_TIME_ZONE -> required(parts.time);
            default ->
                new Parts(parts.date != null ? parts.date : LocalDate.now(zone), required(parts.time), parts.offset)
                        .moment(zone)
                        .toOffsetTime();
        };
    }

    private static <T> T required(@Nullable T part) {
        if (part == null) {
            throw new DateTimeException("A part is missing.");
        }
        return part;
    }

    /** A value of this type that a driver has decoded, in a form that is the same for every driver. A moment is in the session's zone, as the server prints it. */
    @SuppressWarnings("JavaUtilDate") // JDBC's types are these.
    static @Nullable Object received(@Nullable Object value, ValueType type, ZoneId zone) {
        Object modern = value;
        if (value instanceof java.sql.Timestamp time) {
            modern = type == ValueType.TIMESTAMP_WITH_TIME_ZONE && time.getTime() >= YEAR_1900_MILLIS
                    ? time.toInstant().atOffset(ZoneOffset.UTC)
                    : time.toLocalDateTime().with(ChronoField.ERA, era(time));
        } else if (value instanceof java.sql.Date day) {
            modern = day.toLocalDate().with(ChronoField.ERA, era(day));
        }
        LocalDate day = modern instanceof TemporalAccessor time ? time.query(TemporalQueries.localDate()) : null;
        if (day != null
                && (day.getYear() < FIRST_YEAR
                        || day.getYear() > (type == ValueType.DATE ? LAST_YEAR_OF_DATES : LAST_YEAR_OF_TIMESTAMPS))) {
            return day.getYear() < 0 ? "-infinity" : "infinity";
        }
        return modern instanceof OffsetDateTime time
                ? time.atZoneSameInstant(zone).toOffsetDateTime()
                : modern;
    }

    /** JDBC's own conversions lose the era. */
    @SuppressWarnings("JavaUtilDate")
    private static int era(java.util.Date jdbc) {
        if (jdbc.getTime() >= YEAR_1900_MILLIS) {
            return GregorianCalendar.AD;
        }
        Calendar calendar = new GregorianCalendar();
        calendar.setTime(jdbc);
        return calendar.get(Calendar.ERA);
    }
}
