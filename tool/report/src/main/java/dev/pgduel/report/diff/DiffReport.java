package dev.pgduel.report.diff;

import static dev.pgduel.report.document.Table.Column.figure;
import static dev.pgduel.report.document.Table.Column.text;
import static java.util.stream.Collectors.joining;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.document.Conclusion;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.report.facts.RunFacts;
import dev.pgduel.results.gate.Change;
import dev.pgduel.results.gate.Side;
import dev.pgduel.results.stats.Difference;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The summary and the report of a diff. */
final class DiffReport {
    private DiffReport() {}

    static Analysis of(Side old, Side fresh, List<Change> changes, List<String> answer, List<String> unmatched) {
        List<Difference> speeds = changes.stream().map(Change::speed).toList();
        List<Verdict> verdicts = Verdict.ofFamily(speeds, Difference.ALPHA);
        List<Comparison> comparisons = IntStream.range(0, changes.size())
                .mapToObj(i -> new Comparison(
                        changes.get(i).cell().contender(),
                        "old",
                        changes.get(i).cell().point(),
                        Metric.RATE,
                        speeds.get(i).ratio(),
                        verdicts.get(i),
                        speeds.get(i).samples(),
                        null,
                        null,
                        null))
                .toList();
        List<Warning> warnings = new ArrayList<>(List.of(new Warning(
                Warning.Kind.SEPARATE_RUNS,
                "Separate runs carry the machine's drift between them, which no"
                        + " interval here includes. Where you can, compare two versions as contenders in one run.")));
        if (!unmatched.isEmpty()) {
            warnings.add(new Warning(
                    Warning.Kind.SKIPPED,
                    "Only one side has these measurements: " + Numbers.shortList(unmatched) + "."));
        }
        old.summary().warnings().forEach(warning -> warnings.add(warning.about("Old")));
        fresh.summary().warnings().forEach(warning -> warnings.add(warning.about("New")));
        Map<String, String> oldFacts = facts(old);
        Map<String, String> newFacts = facts(fresh);
        Table differences = RunFacts.differences(oldFacts, newFacts, "old", "new");
        differences
                .rows()
                .forEach(row -> warnings.add(new Warning(
                        Warning.Kind.CONDITIONS_DIFFER,
                        "Also changed, " + row.get(0) + ": " + row.get(1) + " -> " + row.get(2))));
        Table table = Table.of(
                IntStream.range(0, changes.size()).boxed().toList(),
                List.of(
                        text("measurement", i -> changes.get(i).name()),
                        figure(
                                "new / old speed",
                                i -> Numbers.ratio(speeds.get(i).ratio().estimate())),
                        figure("95% interval", i -> speeds.get(i).ratio().range(Numbers::ratio)),
                        text("verdict", i -> verdicts.get(i).toString()),
                        figure(
                                "new / old mean latency",
                                i -> changes.get(i)
                                        .of(Metric.MEAN)
                                        .map(found -> Numbers.ratio(Math.exp(found.mean())))
                                        .orElse("-")),
                        text("errors", i -> changes.get(i).countsErrors() ? errors(changes.get(i)) : "")));
        Report report = new Report(
                "pgduel diff",
                Numbers.count(changes.size(), "measurement") + " in common, by Welch's test with Holm's correction",
                Conclusion.of(answer),
                List.of(),
                warnings,
                List.of(new Report.Section(
                        "New against old", "Speed counts only the calls that succeeded.", true, List.of(table))));
        return new Analysis(
                Summary.of("diff", "old", changes.stream().map(Change::cell).toList(), comparisons, warnings),
                report,
                Map.of());
    }

    private static Map<String, String> facts(Side side) {
        if (side.manifest() != null) {
            return RunFacts.factsWithJars(side.manifest());
        }
        String jvms = side.summary().cells().stream()
                .map(Cell::score)
                .filter(Objects::nonNull)
                .map(Cell.Score::jvm)
                .filter(Objects::nonNull)
                .distinct()
                .collect(joining(", "));
        return jvms.isEmpty() ? Map.of() : Map.of("JVM", jvms);
    }

    static String errors(Change change) {
        return Numbers.percent(change.old().errorShare(change.before().figures())) + " to "
                + Numbers.percent(change.fresh().errorShare(change.cell().figures()));
    }
}
