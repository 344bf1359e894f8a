package dev.pgduel.report.comparison;

import static java.util.Objects.requireNonNull;

import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Report;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Latency;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.results.summary.Summary;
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
        List<Block> lead =
                smoke ? List.of() : charts.lead().<Block>map(chart -> chart).toList();
        boolean sweep = summary.cells().stream().map(Cell::threads).distinct().count() > 1;
        for (LoadKind.Plot plot : LoadKind.Plot.values()) {
            plots.put(
                    plot,
                    new ArrayList<>(summary.conditions().stream()
                            .limit(summary.load().charts().contains(plot) ? MOST_CHARTED : 0)
                            .flatMap(conditions -> charts.of(plot, conditions))
                            .filter(chart -> !lead.contains(chart))
                            .toList()));
        }
        List<Block> ratios = requireNonNull(plots.get(LoadKind.Plot.RATIO));
        List<Block> costs = requireNonNull(plots.get(LoadKind.Plot.COST));

        costs.add(tables.footprints());
        List<Block> pools = requireNonNull(plots.get(LoadKind.Plot.POOLS));
        pools.add(tables.pools());
        // A run's answer has the overall ratios already, and a file's has no table.
        boolean ofARun = !summary.contenders().isEmpty();
        Report.Section overall = new Report.Section(
                "Against " + summary.baseline(),
                "A ratio above 1 is faster than the baseline. Each interval stands alone, while verdicts are corrected for the number of comparisons, so an interval can miss 1 and still be inconclusive.",
                true,
                List.of(tables.comparisons(true)));
        Report.Section every =
                new Report.Section("Every measurement", "", true, List.of(smoke ? tables.counts() : tables.cells()));
        return List.of(
                new Report.Section(Report.Role.LEADING_CHART, "", "", false, lead),
                ofARun ? overall.fold() : overall,
                new Report.Section(
                        "Each pool",
                        "A pool meets the target if, with 95% confidence, under 1% of all its calls are slower. The p99 of a single round may still lie above it.",
                        true,
                        pools),
                new Report.Section(
                        "By thread count", "A ratio above 1 is faster than " + summary.baseline() + ".", false, ratios),
                new Report.Section("Rate", rateNote, false, requireNonNull(plots.get(LoadKind.Plot.RATE))),
                new Report.Section("Latency", latencyNote, false, requireNonNull(plots.get(LoadKind.Plot.LATENCY))),
                new Report.Section("Cost", "", true, smoke ? List.of() : costs),
                new Report.Section(
                                "Latency and cost against " + summary.baseline(),
                                "A ratio below 1 is better than the baseline. CPU and bytes are the JVM's, for one call.",
                                true,
                                List.of(tables.costs()))
                        .fold(),
                new Report.Section(
                                "Each " + summary.measured().partOfMix,
                                "A percentile is rough with under " + Latency.LEAST_CALLS_BEYOND + " calls beyond it.",
                                true,
                                List.of(tables.scripts()))
                        .fold(),
                new Report.Section(
                                "Against " + summary.baseline() + ", by thread count",
                                "",
                                !ofARun,
                                sweep ? List.of(tables.comparisons(false)) : List.of())
                        .fold(),
                ofARun && !smoke ? every.fold() : every);
    }
}
