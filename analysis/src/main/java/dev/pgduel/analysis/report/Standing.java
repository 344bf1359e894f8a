package dev.pgduel.analysis.report;

import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.summary.CostMetric;
import dev.pgduel.analysis.summary.FailedCalls;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Point;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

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

    static String times(Interval ratio) {
        return (times(ratio.estimate()) + " " + margin(ratio)).strip();
    }

    static String margin(Interval interval) {
        return interval.high() == null ? "" : "\u00b1" + Numbers.roundPercent(interval.margin());
    }

    /** How much more or less CPU a contender takes for a call than the baseline, where it is shown to differ. */
    static Optional<String> cpuGap(Summary summary, String label, Point point) {
        return summary.cost(label, point, CostMetric.CPU)
                .filter(each -> each.verdict().differs())
                .map(each -> each.ratio().estimate())
                .map(ratio -> Numbers.roundPercent(Math.abs(ratio - 1)) + (ratio < 1 ? " less" : " more"));
    }

    /** Whoever fails calls that another serves ranks below all the others. */
    Standing with(FailedCalls failed) {
        List<String> all = new ArrayList<>(remarks);
        all.add(0, failed.percent() + " of its calls failed");
        return new Standing(
                contender, failed.servedBy() == null ? rank : Double.MAX_VALUE, figure, margin, caveat, all);
    }

    String brief() {
        return String.join(" ", figure, margin, caveat).strip();
    }
}
