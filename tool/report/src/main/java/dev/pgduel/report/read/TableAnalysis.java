package dev.pgduel.report.read;

import dev.pgduel.report.Analysis;
import dev.pgduel.results.input.Layout;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Comparisons;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.jspecify.annotations.Nullable;

/** Summarises plain tables: paired ratios, the regression that people often quote instead, and a check on the rows. */
final class TableAnalysis {
    private TableAnalysis() {}

    static Analysis of(List<Layout> files, @Nullable String chosenBaseline) throws IOException {
        RateTable table = new RateTable();
        List<Warning> warnings = new ArrayList<>();
        for (Layout file : files) {
            warnings.addAll(table.read(file));
        }
        List<Cell> cells = table.cells();
        String baseline = FileReport.baseline(files, cells, chosenBaseline);
        Comparisons.idleSamples(cells, "row").ifPresent(warnings::add);
        double correlation = serialCorrelation(cells);
        int samples = cells.stream().mapToInt(cell -> cell.rounds().size()).sum();
        if (correlation > Math.max(0.2, 2 / Math.sqrt(samples))) {
            warnings.add(
                    new Warning(
                            Warning.Kind.CORRELATED_ROWS,
                            "Successive rows are correlated (lag-1 autocorrelation " + Numbers.plain(correlation)
                                    + "), so they are not independent rounds and the intervals are too narrow. Take each row from a fresh process."));
        }
        Summary summary = FileReport.compared(
                "table",
                cells,
                true,
                baseline,
                "rows",
                warnings,
                comparison -> comparison.threads() == null
                        ? regression(cells, comparison).map(comparison::with).orElse(comparison)
                        : comparison);
        return FileReport.of(
                files,
                summary,
                "Each dot is one row, the line is their geometric mean, and the band is its 95% interval.",
                "",
                List.of());
    }

    private static Optional<Comparison.Regression> regression(List<Cell> cells, Comparison comparison) {
        Map<List<Object>, Double> base = ratesByRow(cells, comparison.baseline());
        SimpleRegression line = new SimpleRegression();
        ratesByRow(cells, comparison.contender())
                .forEach((row, rate) ->
                        Optional.ofNullable(base.get(row)).ifPresent(other -> line.addData(other, rate)));
        return line.getN() < 3 || Double.isNaN(line.getSlope())
                ? Optional.empty()
                : Optional.of(new Comparison.Regression(line.getSlope(), line.getIntercept()));
    }

    private static Map<List<Object>, Double> ratesByRow(List<Cell> cells, String contender) {
        Map<List<Object>, Double> rates = new LinkedHashMap<>();
        cells.stream()
                .filter(cell -> cell.contender().equals(contender))
                .forEach(cell ->
                        cell.rounds().forEach(round -> rates.put(List.of(cell.point(), round.round()), round.speed())));
        return rates;
    }

    /** How much a row's distance from its cell's mean follows that of the row before, over all cells. */
    private static double serialCorrelation(List<Cell> cells) {
        double following = 0;
        double total = 0;
        for (Cell cell : cells) {
            double[] logs = cell.rounds().stream()
                    .filter(round -> round.speed() > 0)
                    .mapToDouble(round -> Math.log(round.speed()))
                    .toArray();
            double mean = StatUtils.mean(logs);
            for (int i = 0; i < logs.length; i++) {
                total += (logs[i] - mean) * (logs[i] - mean);
                following += i == 0 ? 0 : (logs[i] - mean) * (logs[i - 1] - mean);
            }
        }
        return total < 1e-20 ? 0 : following / total;
    }
}
