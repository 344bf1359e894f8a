package dev.pgduel.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.Latency;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.List;

/** The report of one of pgduel's own runs. */
public final class RunReport {
    private RunReport() {}

    public static Report of(StoredRun run, Summary summary) {
        Manifest manifest = run.manifest();
        Sentences sentences = new Sentences(summary);
        Charts charts = new Charts(summary);
        List<Manifest.JvmOfRound> jvms = manifest.progress().jvms();
        List<Report.Section> sections = new ArrayList<>(SummarySections.of(
                summary,
                manifest.quick()
                        ? "The JVMs were not warmed: this chart only shows that the run worked."
                        : "Each dot is one round, the line is their mean, and the band is its 95% interval, which includes the machine's drift. Ratios are"
                                + " taken within a round, so they are surer than overlapping bands suggest.",
                (atFixedRates(run)
                                ? "The load was a fixed rate, and latency counts from each call's intended start."
                                : "The load was a closed loop: a slow reply holds back the next call, so a service's users would see a longer tail.")
                        + " A percentile with under "
                        + Latency.LEAST_CALLS_BEYOND + " calls beyond it is left out."));
        sections.add(
                1,
                new Report.Section(
                        "Who leads where",
                        "A ~ marks those that the leader is not shown to beat.",
                        true,
                        List.of(new WinnerMap(summary.leads()).table())));
        sections.add(
                2,
                new Report.Section(
                        "Who leads where, without pipelining",
                        "",
                        true,
                        List.of(new WinnerMap(summary.unpipelinedLeads()).table())));
        sections.addAll(EvidenceSections.of(summary, requireNonNull(summary.causes())));
        sections.add(new Report.Section(
                "Warm-up",
                "One line for each JVM in each round. Measuring starts once the JIT is quiet and the rate is level.",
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
        sections.addAll(RunFacts.sections(run));
        return new Report(
                "pgduel " + manifest.command()
                        + (explains(manifest)
                                ? ": what each contender sends"
                                : manifest.quick() ? ": smoke test" : ": which driver is fastest here?"),
                conditions(manifest, summary),
                answer(run, summary, sentences),
                manifest.quick() ? List.of() : sentences.findings(),
                summary.warnings(),
                sections,
                RunHeadline.of(run, summary));
    }

    private static List<String> answer(StoredRun run, Summary summary, Sentences sentences) {
        Manifest.Progress progress = run.manifest().progress();
        if (explains(run.manifest())) {
            return EvidenceSections.sentences(progress.why());
        }
        if (run.manifest().quick()) {
            return List.of("This was a smoke test"
                    + (progress.finished()
                            ? ": every contender ran, and its replies were checked."
                            : ", and it did not finish.")
                    + " It compares nothing. Run without --quick for an answer.");
        }
        List<String> answer = new ArrayList<>();
        if (progress.rounds() < Verdict.LEAST_SAMPLES) {
            answer.add("Inconclusive: a verdict needs " + Verdict.LEAST_SAMPLES + " whole rounds, and this run has "
                    + progress.rounds() + ".");
        }
        answer.addAll(sentences.answer());
        answer.addAll(new WinnerMap(summary.leads()).crossovers(""));
        answer.addAll(new WinnerMap(summary.unpipelinedLeads()).crossovers("Without pipelining, "));
        Long target = run.manifest().p99TargetMicros();
        answer.addAll(
                target != null
                        ? LatencySentences.atTarget(summary, target)
                        : atFixedRates(run)
                                ? LatencySentences.atFixedRates(summary)
                                : LatencySentences.ofFastCalls(summary));
        return answer;
    }

    private static boolean explains(Manifest manifest) {
        return manifest.command() == RunKind.EXPLAIN;
    }

    private static boolean atFixedRates(StoredRun run) {
        return run.turns().stream().anyMatch(turn -> turn.point().rate() != null);
    }

    private static String conditions(Manifest manifest, Summary summary) {
        List<String> parts = new ArrayList<>(List.of(manifest.workload(), manifest.settings() + " settings"));
        if (summary.conditions().size() == 1
                && !summary.conditions().get(0).conditions().isEmpty()) {
            parts.add(summary.conditions().get(0).conditions());
        }
        if (manifest.p99TargetMicros() != null) {
            parts.add(
                    "rates are the highest that hold a p99 of " + Numbers.micros((double) manifest.p99TargetMicros()));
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
