package dev.pgduel.report.rounds;

import static dev.pgduel.report.document.Table.Column.figure;
import static dev.pgduel.report.document.Table.Column.number;
import static dev.pgduel.report.document.Table.Column.text;
import static java.util.Objects.requireNonNull;

import dev.pgduel.report.comparison.Charts;
import dev.pgduel.report.comparison.SummarySections;
import dev.pgduel.report.comparison.WinnerMap;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.report.facts.RunFacts;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Phase;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Latency;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The report of one of pgduel's own runs. */
public final class RunReport {
    private RunReport() {}

    public static Report of(StoredRun run, Summary summary) {
        Manifest manifest = run.manifest();
        Ranking ranking = Ranking.of(run, summary);
        Charts charts = new Charts(summary);
        List<Manifest.JvmOfRound> jvms = manifest.progress().jvms();
        List<Report.Section> sections = new ArrayList<>(SummarySections.of(
                summary,
                manifest.quick()
                        ? "The JVMs were not warmed: this chart only shows that the run worked."
                        : "Each dot is one round, scaled so that all rounds of a contender have the same mean. So the band, a 95% interval, shows how well the shape of a curve is known, and not its height. A band needs three rounds."
                                + " Threads beyond the size of the pool wait for a connection, unless the contender pipelines.",
                ranking.latencyNote()
                        + " A percentile with under "
                        + Latency.LEAST_CALLS_BEYOND + " calls beyond it is left out."));
        if (!summary.requests().isEmpty() && summary.failedCalls().isEmpty() && manifest.quick()) {
            // Beside a census, the counts of a smoke test's calls are news only where some failed.
            sections.replaceAll(Report.Section::asDetails);
        }
        sections.addAll(manifest.quick() ? 0 : 1, new ServiceReport(manifest, summary).sections());
        int firstDetail = sections.size();
        sections.add(new Report.Section(
                "Who leads where",
                "A ~ marks those that the leader is not shown to beat.",
                true,
                List.of(WinnerMap.of(summary.leads()))));
        sections.add(new Report.Section(
                "Who leads where, without pipelining", "", true, List.of(WinnerMap.of(summary.unpipelinedLeads()))));
        sections.addAll(EvidenceSections.of(summary, requireNonNull(summary.causes())));
        if (explains(manifest)) {
            firstDetail = sections.size();
        }
        sections.add(new Report.Section(
                "Warm-up",
                "One line for each JVM in each round. Measuring starts once the JIT is quiet.",
                false,
                List.of(
                        charts.warmup(
                                "warmup-rate",
                                "Rate while warming",
                                "calls a second",
                                jvms,
                                Manifest.WarmupStep::perSecond),
                        charts.warmup(
                                "warmup-jit",
                                "Compiling while warming",
                                "JIT time, % of the clock",
                                jvms,
                                step -> 100 * step.jitShare()))));
        Map<Phase, Double> phases = manifest.progress().phaseSeconds();
        double seconds =
                phases.values().stream().mapToDouble(Double::doubleValue).sum();
        sections.add(new Report.Section(
                "Where the time went",
                "Only the measuring counts for the figures.",
                !manifest.quick(),
                List.of(Table.of(
                        List.copyOf(phases.entrySet()),
                        List.of(
                                text("phase", phase -> phase.getKey().toString()),
                                number("seconds", Map.Entry::getValue),
                                figure("share", phase -> Numbers.roundPercent(phase.getValue() / seconds)))))));
        sections.subList(firstDetail, sections.size()).replaceAll(Report.Section::fold);
        sections.addAll(RunFacts.sections(run));
        return new Report(
                "pgduel " + manifest.command()
                        + (explains(manifest)
                                ? ": what each contender sends"
                                : manifest.quick()
                                        ? ": smoke test"
                                        : summary.load().sizesPools()
                                                ? ": what pool, and how many cores?"
                                                : ": " + summary.measured().topic),
                conditions(manifest, summary),
                new RunConclusion(manifest, summary, ranking).draw(),
                List.of(),
                // The conclusion of a smoke test says what it is.
                summary.warnings().stream()
                        .filter(warning -> warning.kind() != Warning.Kind.SMOKE_TEST)
                        .toList(),
                sections);
    }

    private static boolean explains(Manifest manifest) {
        return manifest.command() == RunKind.EXPLAIN;
    }

    private static String conditions(Manifest manifest, Summary summary) {
        List<String> parts = new ArrayList<>(List.of(manifest.workload()));
        if (summary.measured().takesSettings) {
            parts.add(manifest.settings() + " settings");
        }
        if (summary.conditions().size() == 1
                && !summary.conditions().get(0).conditions().isEmpty()) {
            parts.add(summary.conditions().get(0).conditions());
        }

        if (!explains(manifest)) {
            parts.add(Numbers.count(manifest.progress().rounds(), "round"));
        }
        if (manifest.progress().contenders().stream().anyMatch(RunFacts::usesHikari)) {
            parts.add("pgjdbc's pool is HikariCP");
        }
        if (manifest.server() != null) {
            parts.add(RunFacts.server(manifest.server()));
        }
        parts.add("JDK " + manifest.jvm().version());
        parts.add(Numbers.count(manifest.machine().cores(), "core"));
        return String.join("; ", parts);
    }
}
