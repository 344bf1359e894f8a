package dev.pgduel.harness.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's text of an array, an interval and a bytea. Text that is none of these is an {@link IllegalArgumentException}. */
final class Literals {
    private static final Pattern ELEMENT = Pattern.compile(
            "\\G\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"\\s*+|((?:[^\"\\\\,{}]++|\\\\.)++)),", Pattern.DOTALL);
    private static final Pattern ESCAPED = Pattern.compile("\\\\(.)", Pattern.DOTALL);
    private static final Pattern AMOUNT =
            Pattern.compile("\\G[\\s@]*+([-+]?)(?:(\\d+):(\\d+)(?::([\\d.]+))?|([\\d.]+)\\s*+([a-z]*+))");
    private static final long SECOND = 1_000_000;
    private static final long DAY = 86_400 * SECOND;
    private static final int DAYS_IN_MONTH = 30;

    private Literals() {}

    /** The elements of an array of one dimension. */
    static List<@Nullable String> elements(String literal) {
        String text = literal.strip();
        require(text.startsWith("{") && text.endsWith("}"));
        String inside = text.substring(1, text.length() - 1);
        List<@Nullable String> elements = new ArrayList<>();
        Matcher element = ELEMENT.matcher(inside + ",");
        for (int end = 0; !inside.isBlank() && end <= inside.length(); end = element.end()) {
            require(element.find());
            boolean quoted = element.group(1) != null;
            String written = quoted ? element.group(1) : element.group(2).strip();
            elements.add(
                    !quoted && written.equalsIgnoreCase("null")
                            ? null
                            : ESCAPED.matcher(written).replaceAll("$1"));
        }
        return elements;
    }

    /** Hexadecimal digits after {@code \x}, or else text with octal escapes. */
    static byte[] bytes(String literal) {
        if (literal.startsWith("\\x")) {
            return HexFormat.of().parseHex(literal.substring(2).replaceAll("\\s", ""));
        }
        require(!literal.replaceAll("\\\\(\\\\|[0-3][0-7]{2})", "").contains("\\"));
        return new String(literal.getBytes(UTF_8), StandardCharsets.ISO_8859_1)
                .translateEscapes()
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Amounts with their units, as in {@code 1 year 2 mons 04:05:06} and {@code 90 minutes}, or ISO 8601. */
    static Value.Interval interval(String literal) {
        String given = literal.strip().toLowerCase(Locale.ROOT);
        String text = given.startsWith("p") ? ofIso(given) : given.replaceFirst("\\s+ago$", "");
        // The SQL standard's form, as in 1-2 for a year and two months, would be misread.
        require(!text.isEmpty() && !text.matches(".*\\d-\\d.*"));
        BigDecimal[] parts = {BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO};
        Matcher amount = AMOUNT.matcher(text);
        for (int end = 0; end < text.length(); end = amount.end()) {
            require(amount.find());
            String sign = amount.group(1).equals("-") != given.endsWith("ago") ? "-" : "";
            if (amount.group(2) == null) {
                add(parts, sign + amount.group(5), amount.group(6));
            } else {
                add(parts, sign + amount.group(2), "h");
                add(parts, sign + amount.group(3), "m");
                add(parts, sign + requireNonNullElse(amount.group(4), "0"), "s");
            }
        }
        // A fraction of a month becomes days, and one of a day becomes time.
        BigDecimal days = parts[1].add(parts[0].remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(DAYS_IN_MONTH)));
        BigDecimal micros = parts[2].add(days.remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(DAY)));
        return new Value.Interval(
                parts[0].toBigInteger().intValueExact(),
                days.toBigInteger().intValueExact(),
                micros.setScale(0, RoundingMode.HALF_EVEN).longValueExact());
    }

    private static String ofIso(String iso) {
        String[] halves = iso.substring(1).split("t", 2);
        return halves[0].replace("m", "mon") + (halves.length == 2 ? halves[1] : "");
    }

    private static void add(BigDecimal[] parts, String amount, String unit) {
        long[] partAndFactor = switch (unit.length() > 2 ? unit.replaceFirst("s$", "") : unit) {
            case "y", "yr", "year" -> new long[] {0, 12};
            case "mon", "month" -> new long[] {0, 1};
            case "w", "week" -> new long[] {1, 7};
            case "d", "day" -> new long[] {1, 1};
            case "h", "hr", "hour" -> new long[] {2, 3_600 * SECOND};
            case "m", "min", "minute" -> new long[] {2, 60 * SECOND};
            case "", "s", "sec", "second" -> new long[] {2, SECOND};
            case "ms", "msec", "millisecond" -> new long[] {2, 1_000};
            case "us", "usec", "microsecond" -> new long[] {2, 1};
            default -> throw new IllegalArgumentException();
        };
        int part = (int) partAndFactor[0];
        parts[part] = parts[part].add(new BigDecimal(amount).multiply(BigDecimal.valueOf(partAndFactor[1])));
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException();
        }
    }
}
