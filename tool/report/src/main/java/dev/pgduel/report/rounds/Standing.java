package dev.pgduel.report.rounds;

import static java.util.Objects.requireNonNull;

import dev.pgduel.report.comparison.RatioText;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.FailedCalls;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Summary;
import java.util.ArrayList;
import java.util.List;

/**
 * Where one contender stands under one set of conditions.
 *
 * @param rank smaller for a better place
 * @param figures one for each of its ranking's headings
 * @param brief all that is shown where there is room for one column alone
 */
record Standing(String contender, double rank, List<String> figures, String brief, List<String> remarks) {
    /** A contender's cost over the baseline's, with the interval that was tested, and the verdict if it differs. */
    static String cost(Summary summary, String label, Point point, Metric metric) {
        return summary.cost(label, point, metric)
                .map(each -> RatioText.times(requireNonNull(each.ratio()))
                        + (each.verdict().differs() ? " " + each.verdict() : ""))
                .orElse(label.equals(summary.baseline()) ? "1" : "-");
    }

    /** Adds the failed calls. A contender that fails calls which another serves is ranked last. */
    Standing with(FailedCalls failed) {
        List<String> all = new ArrayList<>(remarks);
        all.add(0, failed.percent() + " of its calls failed");
        return new Standing(contender, failed.servedBy() == null ? rank : Double.MAX_VALUE, figures, brief, all);
    }
}
