package dev.pgduel.report;

import static dev.pgduel.report.document.Table.Column.figure;
import static dev.pgduel.report.document.Table.Column.text;
import static java.util.Objects.requireNonNull;

import dev.pgduel.report.comparison.Charts;
import dev.pgduel.report.comparison.Sentences;
import dev.pgduel.report.document.Chart;
import dev.pgduel.report.document.Conclusion;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.report.facts.RunFacts;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.RunSummary;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JMH run beside an HTTP run: does a driver's lead survive the web stack? */
public final class SideBySide {
    private static final String ALONE = "alone";
    private static final String BEHIND = "behind HTTP";

    private final Analysis alone;
    private final Analysis behind;
    private final List<Row> rows = new ArrayList<>();

    /** An HTTP contender, and the JMH contender that is the same built-in one. A baseline has no comparison. */
    private record Row(Manifest.Entry served, Optional<Manifest.Entry> bare) {}

    private SideBySide(StoredRun jmh, StoredRun http, @Nullable String baseline) {
        alone = Analysis.of(jmh, labelled(jmh, baseline));
        behind = Analysis.of(http, labelled(http, baseline));
        for (Manifest.Entry served : http.manifest().progress().contenders()) {
            if (!served.label().equals(Manifest.CONTROL)) {
                // On WebFlux, pgjdbc stands behind a queue.
                String alike = served.name().equals("pgjdbc")
                                && "webflux".equals(served.settings().get("stack"))
                        ? "pgjdbc-queued"
                        : served.name();
                rows.add(new Row(
                        served,
                        jmh.manifest().progress().contenders().stream()
                                .filter(entry -> entry.name().equals(served.name())
                                        || entry.name().equals(alike))
                                .min(Comparator.comparing((Manifest.Entry entry) ->
                                                !entry.name().equals(alike))
                                        .thenComparing(entry -> !entry.label().equals(served.label())))));
            }
        }
    }

    public static Analysis of(StoredRun jmh, StoredRun http, @Nullable String baseline) {
        if (baseline != null && labelled(jmh, baseline) == null) {
            RunSummary.of(http, baseline); // Refuses a label that neither run has.
        }
        return new SideBySide(jmh, http, baseline).analysis(jmh, http);
    }

    private static @Nullable String labelled(StoredRun run, @Nullable String label) {
        return run.manifest().progress().contenders().stream()
                        .anyMatch(entry -> entry.label().equals(label))
                ? label
                : null;
    }

    private Analysis analysis(StoredRun jmh, StoredRun http) {
        List<Warning> warnings = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        List<Comparison> comparisons = new ArrayList<>();
        for (String side : List.of(ALONE, BEHIND)) {
            Summary summary = (side.equals(ALONE) ? alone : behind).summary();
            summary.warnings().forEach(warning -> warnings.add(warning.about("Run " + side)));
            summary.cells().forEach(cell -> cells.add(cell.at(cell.point().withVariant(side))));
            summary.comparisons()
                    .forEach(comparison ->
                            comparisons.add(comparison.at(comparison.point().withVariant(side))));
        }
        Table table = Table.of(
                rows,
                List.of(
                        text("contender", row -> row.served.label()),
                        text("driver", row -> row.served.name()),
                        text("stack", row -> row.served.settings().getOrDefault("stack", "")),
                        figure(
                                "alone, to " + alone.summary().baseline(),
                                row -> row.bare
                                        .map(bare -> standing(alone, bare))
                                        .orElse("-")),
                        figure("behind HTTP, to " + behind.summary().baseline(), row -> standing(behind, row.served)),
                        text("of its lead", this::leadKept)));
        List<String> answer = rows.stream()
                .filter(row -> row.bare.isPresent()
                        && !row.served.label().equals(behind.summary().baseline()))
                .map(row -> row.served.label() + ": alone " + standing(alone, row.bare.orElseThrow()) + "; behind HTTP "
                        + standing(behind, row.served) + "."
                        + (leadKept(row).contains("survive") ? " Of its lead, " + leadKept(row) + "." : ""))
                .toList();
        Report report = new Report(
                "Each driver alone, and behind HTTP",
                "Alone: " + alone.report().conditions() + ". Behind HTTP: "
                        + behind.report().conditions() + ".",
                Conclusion.of(Stream.concat(
                                Stream.of(
                                        "Ratios alone are to " + alone.summary().baseline() + ", and behind HTTP to "
                                                + behind.summary().baseline() + "."),
                                answer.stream())
                        .toList()),
                List.of(
                        "Each ratio was taken within its own run, so the two can be read together though the runs were made apart."),
                warnings,
                List.of(
                        new Report.Section(
                                "Side by side",
                                "",
                                true,
                                List.of(
                                        table,
                                        ratios(alone, ALONE, "ratio-alone"),
                                        ratios(behind, BEHIND, "ratio-http"))),
                        new Report.Section(
                                "What differs between the runs",
                                "",
                                false,
                                List.of(RunFacts.differences(
                                        RunFacts.facts(jmh.manifest()),
                                        RunFacts.facts(http.manifest()),
                                        ALONE,
                                        BEHIND)))));
        return new Analysis(Summary.of("jmh+http", null, cells, comparisons, warnings), report, Map.of());
    }

    /** One run's chart of ratios, in colours that mean the same label in both. */
    private Chart ratios(Analysis run, String side, String name) {
        List<String> labels = Stream.of(alone, behind)
                .flatMap(each -> each.summary().labels().stream())
                .filter(label -> !label.equals(Manifest.CONTROL))
                .distinct()
                .toList();
        Chart chart = new Charts(run.summary())
                .ratios(run.summary().conditions().stream().findFirst().orElse(Point.NONE));
        return new Chart(
                name,
                chart.title() + ", " + side,
                chart.kind(),
                chart.x(),
                chart.y(),
                chart.series().stream()
                        .map(series -> new Chart.Series(
                                series.label(),
                                labels.contains(series.label()) ? labels.indexOf(series.label()) : Chart.GREY,
                                series.marks(),
                                series.dots()))
                        .toList());
    }

    private static String standing(Analysis run, Manifest.Entry entry) {
        return entry.label().equals(run.summary().baseline())
                ? "the baseline"
                : overall(run, entry)
                        .map(each -> Sentences.ratio(each) + ", " + each.verdict())
                        .orElse("no ratio");
    }

    private static Optional<Comparison> overall(Analysis run, Manifest.Entry entry) {
        return run.summary().comparisons().stream()
                .filter(each ->
                        each.contender().equals(entry.label()) && each.threads() == null && each.ratio() != null)
                .findFirst();
    }

    /** How much of a lead alone is left behind HTTP. That needs a lead, and the same driver as both runs' baseline. */
    private String leadKept(Row row) {
        boolean sameBaseline = rows.stream()
                .anyMatch(each -> each.served.label().equals(behind.summary().baseline())
                        && each.bare
                                .filter(bare ->
                                        bare.label().equals(alone.summary().baseline()))
                                .isPresent());
        Optional<Comparison> lead = row.bare.flatMap(bare -> overall(alone, bare));
        Optional<Comparison> left = overall(behind, row.served);
        if (!sameBaseline || lead.isEmpty() || left.isEmpty()) {
            return "";
        }
        if (lead.get().verdict() != Verdict.FASTER) {
            return "no lead alone";
        }
        double share = (requireNonNull(left.get().ratio()).estimate() - 1)
                / (requireNonNull(lead.get().ratio()).estimate() - 1);
        return switch (left.get().verdict()) {
            case FASTER -> share >= 1 ? "all survives" : "about " + Numbers.roundPercent(share) + " survives";
            case INCONCLUSIVE -> "none is shown to survive";
            default -> "none survives";
        };
    }
}
