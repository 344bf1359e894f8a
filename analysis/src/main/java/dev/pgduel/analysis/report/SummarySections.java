package dev.pgduel.analysis.report;

import java.util.ArrayList;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Figures;
import java.util.List;
import dev.pgduel.analysis.run.Point;
import java.util.stream.Stream;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.analysis.run.Warning;
/** The sections that any source gets, as far as it has the figures for them. */
final class SummarySections {
    private SummarySections() {}

    static List<Report.Section> of(Summary summary, String rateNote, String latencyNote) {
        Charts charts = new Charts(summary);
        Tables tables = new Tables(summary);
        boolean smoke = summary.has(Warning.Kind.SMOKE_TEST);
        List<Block> rates = new ArrayList<>();
        List<Block> ratios = new ArrayList<>();
        List<Block> latencies = new ArrayList<>();
        List<Block> costs = new ArrayList<>();
        for (Point conditions : summary.conditions()) {
            rates.add(charts.rate(conditions));
            ratios.add(charts.ratios(conditions));
            List<Point> points = summary.cells().stream().map(Cell::point).filter(point -> point.overall().equals(conditions)).sorted(Point.ORDER).toList();
            Stream.of(points.get(0), points.get(points.size() - 1)).distinct().map(charts::latency).forEach(latencies::add);
            costs.add(charts.cost("cpu", "CPU per call", "microseconds of the JVM's CPU", conditions, Figures.Cost::cpuMicrosPerCall));
            costs.add(charts.cost("bytes", "Allocation per call", "bytes", conditions, Figures.Cost::bytesPerCall));
        }
        ratios.add(tables.comparisons(true));
        costs.add(tables.footprints());
        return List.of(
                new Report.Section("Rate", rateNote, false, rates),
                new Report.Section("Against " + summary.baseline(), "A ratio above 1 is faster than the baseline. Each interval stands alone, while"
                        + " verdicts are corrected for the number of comparisons, so an interval can miss 1 and still be inconclusive.", true, ratios),
                new Report.Section("Latency", latencyNote, false, latencies),
                new Report.Section("Cost", "", !smoke, costs),
                new Report.Section("Against " + summary.baseline() + ", by thread count", "", false, List.of(tables.comparisons(false))),
                new Report.Section("Every cell", "", true, List.of(smoke ? tables.counts() : tables.cells())));
    }
}
