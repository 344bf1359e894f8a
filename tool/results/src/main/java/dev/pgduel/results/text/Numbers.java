package dev.pgduel.results.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers as people read them, the same in every locale. */
public final class Numbers {
    private Numbers() {}

    /** Whole numbers from 100 up, and three significant digits below that. */
    public static String plain(double value) {
        if (!Double.isFinite(value)) {
            return "-";
        }
        return Math.abs(value) >= 100
                ? String.format(Locale.ROOT, "%,.0f", value)
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    /** Five significant digits, for figures that a reader will check against another tool's. */
    public static String precise(double value) {
        return !Double.isFinite(value) || Math.abs(value) >= 10_000
                ? plain(value)
                : BigDecimal.valueOf(value)
                        .round(new MathContext(5))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    /** As {@link #plain}, with a dash for what was not measured. */
    public static String orDash(@Nullable Number value) {
        return value == null ? "-" : plain(value.doubleValue());
    }

    public static String ratio(double value) {
        return value < 0.1 || value >= 10 ? plain(value) : String.format(Locale.ROOT, "%.3f", value);
    }

    /** Whether a ratio of speeds is so small that it reads better as {@link #timesSlower}. */
    public static boolean isFarSlower(double ratio) {
        return ratio > 0 && ratio < 0.1;
    }

    public static String timesSlower(double ratio) {
        return rounded(Math.rint(1 / ratio)) + " times slower";
    }

    public static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    public static String micros(double micros) {
        return micros < 1_000 ? plain(micros) + " \u00b5s" : plain(micros / 1_000) + " ms";
    }

    public static String megabytes(long bytes) {
        return plain(Math.rint(bytes / 1_048_576.0)) + " MB";
    }

    /** A count with its noun: "1 round", "3 rounds". */
    public static String count(long count, String noun) {
        return plain((double) count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Formats a mean count to a tenth, as in "1 parse" and "1.4 round trips". */
    public static String meanCount(double count, String noun) {
        long tenths = Math.round(10 * count);
        return plain(tenths / 10.0) + " " + noun + (tenths == 10 ? "" : "s");
    }

    /** Items as a sentence lists them: "a, b and c". */
    public static String list(Collection<?> items) {
        return list(items, "and");
    }

    /** Lists items with another word before the last. */
    public static String list(Collection<?> items, String conjunction) {
        List<String> words = items.stream().map(String::valueOf).toList();
        int last = words.size() - 1;
        return last < 1
                ? String.join("", words)
                : String.join(", ", words.subList(0, last)) + " " + conjunction + " " + words.get(last);
    }

    /** A share in whole percents, or with one decimal where it is under 1%. */
    public static String roundPercent(double share) {
        return share < 0.0095 ? percent(share) : plain(Math.rint(100 * share)) + "%";
    }

    /** Three significant digits, however large the number is. */
    public static String rounded(double value) {
        return plain(BigDecimal.valueOf(value).round(new MathContext(3)).doubleValue());
    }

    /** A time to two or three significant digits, in the unit that suits it. */
    public static String time(double micros) {
        return micros < 999.5
                ? rounded(micros) + " \u00b5s"
                : micros < 999_500 ? rounded(micros / 1e3) + " ms" : rounded(micros / 1e6) + " s";
    }

    /** The first few of some items, and how many more there are. */
    public static String shortList(List<String> names) {
        return String.join("; ", names.subList(0, Math.min(8, names.size())))
                + (names.size() > 8 ? "; and " + (names.size() - 8) + " more" : "");
    }
}
