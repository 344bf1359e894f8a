package dev.pgduel.workload.requests;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgduel.harness.workload.Generator;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The variables that start with {@code $}, and that IntelliJ or VS Code give a new value each time. */
final class DynamicValues {
    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final Map<String, String> ALPHABETS =
            Map.of("alphabetic", LETTERS, "alphanumeric", LETTERS + "0123456789_", "hexadecimal", "0123456789abcdef");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "y",
            ChronoUnit.YEARS,
            "M",
            ChronoUnit.MONTHS,
            "w",
            ChronoUnit.WEEKS,
            "d",
            ChronoUnit.DAYS,
            "h",
            ChronoUnit.HOURS,
            "m",
            ChronoUnit.MINUTES,
            "s",
            ChronoUnit.SECONDS,
            "ms",
            ChronoUnit.MILLIS);
    private static final Pattern NUMBER = Pattern.compile(
            "\\$(randomInt|random\\.integer|random\\.float)(?:[\\s(]+(-?\\d{1,15}(?:\\.\\d+)?)[\\s,]+(-?\\d{1,15}(?:\\.\\d+)?)\\s*\\)?|\\(\\s*\\))?");
    private static final Pattern TEXT =
            Pattern.compile("\\$random\\.(alphabetic|alphanumeric|hexadecimal)\\(\\s*(\\d{1,5})\\s*\\)");
    private static final Pattern TIME = Pattern.compile(
            "\\$(timestamp|isoTimestamp|(?:localD|d)atetime\\s+(?:iso8601|rfc1123))(?:\\s+(-?\\d{1,4})\\s+([yMwdhms]|ms))?");
    private static final DateTimeFormatter ISO =
            DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);

    private DynamicValues() {}

    /** Returns what makes the values of a variable, if it is one of those. */
    static Optional<Function<SplittableRandom, String>> named(String name) {
        Matcher number = NUMBER.matcher(name);
        Matcher text = TEXT.matcher(name);
        Matcher time = TIME.matcher(name);
        if (name.matches("\\$(uuid|guid|random\\.uuid(\\(\\))?)")) {
            return Optional.of(DynamicValues::uuid);
        }
        if (name.matches("\\$random\\.email(\\(\\))?")) {
            return Optional.of(random -> text(LETTERS, 12, random).toLowerCase(Locale.ROOT) + "@example.com");
        }
        if (text.matches()) {
            String alphabet = requireNonNull(ALPHABETS.get(text.group(1)));
            int length = Integer.parseInt(text.group(2));
            return Optional.of(random -> text(alphabet, length, random));
        }
        if (time.matches()) {
            return Optional.of(random -> time(time));
        }
        return number.matches() ? number(number) : Optional.empty();
    }

    /** Both editors include the lower bound and leave out the upper one. */
    private static Optional<Function<SplittableRandom, String>> number(MatchResult written) {
        double from = Double.parseDouble(requireNonNullElse(written.group(2), "0"));
        double to = Double.parseDouble(requireNonNullElse(written.group(3), "1000"));
        if (written.group(1).endsWith("float")) {
            return from < to
                    ? Optional.of(random ->
                            BigDecimal.valueOf(random.nextDouble(from, to)).toPlainString())
                    : Optional.empty();
        }
        return (long) from < (long) to
                ? Optional.of(random -> Long.toString(random.nextLong((long) from, (long) to)))
                : Optional.empty();
    }

    private static String uuid(SplittableRandom random) {
        List<@Nullable Object> drawn = new ArrayList<>();
        new Generator.Uuids().addTo(drawn, random);
        return String.valueOf(drawn.get(0));
    }

    private static String text(String alphabet, int length, SplittableRandom random) {
        return random.ints(length, 0, alphabet.length())
                .mapToObj(at -> alphabet.substring(at, at + 1))
                .collect(joining());
    }

    private static String time(MatchResult written) {
        String form = written.group(1);
        ZonedDateTime now = ZonedDateTime.now(form.startsWith("local") ? ZoneId.systemDefault() : ZoneOffset.UTC);
        ZonedDateTime time = written.group(2) == null
                ? now
                : now.plus(Long.parseLong(written.group(2)), requireNonNull(UNITS.get(written.group(3))));
        return form.equals("timestamp")
                ? Long.toString(time.toEpochSecond())
                : time.format(form.endsWith("rfc1123") ? DateTimeFormatter.RFC_1123_DATE_TIME : ISO);
    }
}
