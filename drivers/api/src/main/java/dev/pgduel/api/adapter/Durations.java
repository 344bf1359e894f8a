package dev.pgduel.api.adapter;

import dev.pgduel.api.BadInputException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes durations as people type them: {@code 250us}, {@code 1.5ms}, {@code 10s}, {@code 2m}. */
public final class Durations {
    private static final Pattern FORM = Pattern.compile("(\\d{1,7}(?:\\.\\d{1,6})?)\\s*(us|µs|ms|s|m|min|h)");

    private Durations() {}

    public static Duration parse(String text) {
        if (text.strip().equals("0")) {
            return Duration.ZERO;
        }
        // ISO 8601, as r2dbc's URLs have it.
        if (text.strip().matches("(?i)PT(?=\\d)(\\d{1,4}H)?(\\d{1,6}M)?(\\d{1,7}(\\.\\d{1,6})?S)?")) {
            return Duration.parse(text.strip());
        }
        Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!form.matches()) {
            throw new BadInputException(
                    "\"" + text + "\" is not a duration. Give a number and a unit, as in 5ms or 10s.");
        }
        long microsPerUnit = switch (form.group(2)) {
            case "h" -> 3_600_000_000L;
            case "m", "min" -> 60_000_000;
            case "s" -> 1_000_000;
            case "ms" -> 1_000;
            default -> 1;
        };
        return Duration.of(Math.round(Double.parseDouble(form.group(1)) * microsPerUnit), ChronoUnit.MICROS);
    }

    public static String format(Duration duration) {
        long micros = TimeUnit.MICROSECONDS.convert(duration);
        if (micros > 60_000_000 && micros % 60_000_000 == 0) {
            return micros / 60_000_000 + "m";
        }
        if (micros % 1_000_000 == 0) {
            return micros == 0 ? "0" : micros / 1_000_000 + "s";
        }
        return BigDecimal.valueOf(micros, 3).stripTrailingZeros().toPlainString() + "ms";
    }
}
