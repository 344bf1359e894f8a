package dev.pgduel.analysis.report;

import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.format.text.Numbers;
import java.util.List;
import java.util.Locale;

/**
 * Where one contender stands under one set of conditions.
 *
 * @param rank smaller for a better place
 * @param caveat the little of the remarks that must stay with the figure where there is no room for them
 */
record Standing(String contender, double rank, String figure, String margin, String caveat, List<String> remarks) {

    /** A ratio as the headline writes it. */
    static String times(double ratio) {
        return String.format(Locale.ROOT, ratio < 9.995 ? "%.2fx" : ratio < 99.95 ? "%.1fx" : "%.0fx", ratio);
    }

    static String margin(Interval interval) {
        return interval.high() == null ? "" : "\u00b1" + Numbers.roundPercent(interval.margin());
    }

    String brief() {
        return String.join(" ", figure, margin, caveat).strip();
    }
}
