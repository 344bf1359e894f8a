package dev.pgduel.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Latency;
import dev.pgduel.analysis.summary.LoadKind;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Point;
import dev.pgduel.format.Warning;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The sections that any source gets, as far as it has the figures for them. */
public final class SummarySections {
    /** Past this many sets of conditions, only the tables go on. */
    private static final int MOST_CHARTED = 24;

    private SummarySections() {}

    /** For a load tool's log, which has labels but no rivals. */
    public static List<Report.Section> ofLog(Summary summary, String latencyNote) {
        return List.of(
                new Report.Section("Latency", latencyNote, false, List.of(new Charts(summary).latency(Point.NONE))),
                new Report.Section("Every label", "", true, List.of(new Tables(summary).labels())));
    }

    public static List<Report.Section> of(Summary summary, String rateNote, String latencyNote) {
        Charts charts = new Charts(summary);
        Tables tables = new Tables(summary);
        boolean smoke = summary.has(Warning.Kind.SMOKE_TEST);
        Map<LoadKind.Plot, List<Block>> plots = new EnumMap<>(LoadKind.Plot.class);
        // A file's rows at one thread count make no curve, and their overall comparisons say it all.
        boolean sweep = !summary.contenders().isEmpty()
                || summary.cells().stream().map(Cell::threads).distinct().count() > 1
                || summary.source().equals("table");
        for (LoadKind.Plot plot : LoadKind.Plot.values()) {
            plots.put(
                    plot,
                    new ArrayList<>(summary.conditions().stream()
                            .limit(summary.load().charts().contains(plot) ? MOST_CHARTED : 0)
                            .flatMap(conditions -> charts.of(plot, conditions, sweep))
                            .toList()));
        }
        List<Block> ratios = requireNonNull(plots.get(LoadKind.Plot.RATIO));
        List<Block> costs = requireNonNull(plots.get(LoadKind.Plot.COST));
        ratios.add(tables.comparisons(true));
        costs.add(tables.footprints());
        List<Block> pools = requireNonNull(plots.get(LoadKind.Plot.POOLS));
        pools.add(tables.pools());
        return List.of(
                new Report.Section(
                        "Each pool",
                        "A pool meets the target if the whole interval of its p99 lies below it, in long turns.",
                        true,
                        pools),
                new Report.Section(
                        "Against " + summary.baseline(),
                        "A ratio above 1 is faster than the baseline. Each interval stands alone, while"
                                + " verdicts are corrected for the number of comparisons, so an interval can miss 1 and still be inconclusive.",
                        true,
                        ratios),
                new Report.Section("Rate", rateNote, false, requireNonNull(plots.get(LoadKind.Plot.RATE))),
                new Report.Section("Latency", latencyNote, false, requireNonNull(plots.get(LoadKind.Plot.LATENCY))),
                new Report.Section("Cost", "", true, smoke ? List.of() : costs),
                new Report.Section(
                        "Latency and cost against " + summary.baseline(),
                        "A ratio below 1 is better than the baseline. CPU and bytes are the JVM's, for one call.",
                        true,
                        List.of(tables.costs())),
                new Report.Section(
                        "Each script",
                        "A script's percentile is left out with under " + Latency.FEWEST_CALLS_BEYOND
                                + " calls beyond it, and is rough with under " + Latency.LEAST_CALLS_BEYOND + ".",
                        true,
                        List.of(tables.scripts())),
                new Report.Section(
                        "Against " + summary.baseline() + ", by thread count",
                        "",
                        summary.contenders().isEmpty(),
                        sweep ? List.of(tables.comparisons(false)) : List.of()),
                new Report.Section("Every cell", "", true, List.of(smoke ? tables.counts() : tables.cells())));
    }
}
