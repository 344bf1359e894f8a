package dev.pgduel.logimport.log;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the times in a piece of a log. Only differences between them matter, so their zone is ignored. */
final class Timestamps {
    /** A date and a time as PostgreSQL and RFC 3339 write them, or the seconds since 1970 of {@code %n}. */
    static final Pattern TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d{3})\\d*+)?|(?<![\\w.])(\\d{10})\\.(\\d{3})(?![\\da-f])");

    private static final DateTimeFormatter SYSLOG = DateTimeFormatter.ofPattern("uuuu MMM d HH:mm:ss", Locale.ENGLISH);

    private String lastSecond = "";
    private long lastMillis;

    /** The latest time in some text, or -1. A session's start, which a prefix may hold too, is never later than its entries. */
    long latest(String text) {
        long latest = -1;
        for (Matcher time = TIME.matcher(text); time.find(); ) {
            latest = Math.max(latest, of(time));
        }
        return latest;
    }

    /** Takes a match of {@link #TIME}. */
    long of(MatchResult time) {
        if (time.group(1) == null) {
            return Long.parseLong(time.group(3) + time.group(4));
        }
        return at(time.group(1), time.group(2), second -> LocalDateTime.parse(second.replace(' ', 'T')));
    }

    /** A time such as {@code Mar 4 10:00:00}. It has no year, so it is put into a leap year. */
    long ofSyslog(String second, @Nullable String millis) {
        return at(second, millis, text -> LocalDateTime.parse("2000 " + text.replace("  ", " "), SYSLOG));
    }

    private long at(String second, @Nullable String millis, Function<String, LocalDateTime> parser) {
        if (!second.equals(lastSecond)) {
            try {
                lastMillis = 1_000 * parser.apply(second).toEpochSecond(ZoneOffset.UTC);
            } catch (DateTimeException e) {
                return -1;
            }
            lastSecond = second;
        }
        return lastMillis + (millis == null ? 0 : Integer.parseInt(millis));
    }
}
