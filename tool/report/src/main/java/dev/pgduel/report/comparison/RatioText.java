package dev.pgduel.report.comparison;

import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.text.Numbers;
import java.util.Locale;

/** Writes ratios as tables show them. */
public final class RatioText {
    private RatioText() {}

    /** Formats a ratio with three significant digits. */
    public static String times(double ratio) {
        return ratio < 0.1
                ? Numbers.plain(ratio) + "x"
                : String.format(Locale.ROOT, ratio < 9.995 ? "%.2fx" : ratio < 99.95 ? "%.1fx" : "%.0fx", ratio);
    }

    /** Formats a ratio of speeds. A very low one is written as so many times slower. */
    public static String speed(double ratio) {
        return Numbers.isFarSlower(ratio) ? Numbers.timesSlower(ratio) : times(ratio);
    }

    public static String times(Interval ratio) {
        return (times(ratio.estimate()) + " " + margin(ratio)).strip();
    }

    public static String margin(Interval interval) {
        // A wide interval is far from even around its estimate.
        return interval.high() == null
                ? ""
                : interval.margin() > 0.5
                        ? "(" + interval.range(value -> times(value).replace("x", "")) + ")"
                        : "\u00b1" + Numbers.roundPercent(interval.margin());
    }
}
