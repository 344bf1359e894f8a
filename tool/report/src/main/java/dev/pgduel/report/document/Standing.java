package dev.pgduel.report.document;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.FailedCalls;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Where one contender stands under one set of conditions.
 *
 * @param rank smaller for a better place
 * @param figures one for each of its ranking's headings
 * @param brief all that is shown where there is room for one column alone
 */
record Standing(String contender, double rank, List<String> figures, String brief, List<String> remarks) {
    /** A ratio as a ranking writes it. */
    static String times(double ratio) {
        return ratio < 0.1
                ? Numbers.plain(ratio) + "x"
                : String.format(Locale.ROOT, ratio < 9.995 ? "%.2fx" : ratio < 99.95 ? "%.1fx" : "%.0fx", ratio);
    }

    /** Formats a ratio of speeds. A very low one is written as so many times slower. */
    static String speed(double ratio) {
        return Numbers.isFarSlower(ratio) ? Numbers.timesSlower(ratio) : times(ratio);
    }

    static String times(Interval ratio) {
        return (times(ratio.estimate()) + " " + margin(ratio)).strip();
    }

    static String margin(Interval interval) {
        // A wide interval is far from even around its estimate.
        return interval.high() == null
                ? ""
                : interval.margin() > 0.5
                        ? "(" + interval.range(value -> times(value).replace("x", "")) + ")"
                        : "\u00b1" + Numbers.roundPercent(interval.margin());
    }

    /** A contender's cost over the baseline's, with the interval that was tested, and the verdict if it differs. */
    static String cost(Summary summary, String label, Point point, Metric metric) {
        return summary.cost(label, point, metric)
                .map(each ->
                        times(requireNonNull(each.ratio())) + (each.verdict().differs() ? " " + each.verdict() : ""))
                .orElse(label.equals(summary.baseline()) ? "1" : "-");
    }

    /** Adds the failed calls. A contender that fails calls which another serves is ranked last. */
    Standing with(FailedCalls failed) {
        List<String> all = new ArrayList<>(remarks);
        all.add(0, failed.percent() + " of its calls failed");
        return new Standing(contender, failed.servedBy() == null ? rank : Double.MAX_VALUE, figures, brief, all);
    }
}
