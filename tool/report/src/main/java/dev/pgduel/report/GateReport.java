package dev.pgduel.report;

import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.gate.Change;
import dev.pgduel.results.gate.Check;
import dev.pgduel.results.gate.Gate;
import dev.pgduel.results.gate.GateCheck;
import dev.pgduel.results.gate.RunGate;
import dev.pgduel.results.gate.ServiceCheck;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.summary.GateResult;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Leads a report with the outcome of a gate, and adds the table of its checks. */
public final class GateReport {
    private static final int MOST_SENTENCES = 6;

    private GateReport() {}

    /** A run's analysis with its gate, if it has one. */
    static Analysis ofRun(StoredRun run, Analysis analysis) {
        Manifest.Progress progress = run.manifest().progress();
        IntFunction<String> more = rounds -> Numbers.count(rounds, "more round") + ", or "
                + Numbers.count(Math.round(Math.ceil(rounds * progress.seconds() / 60.0 / progress.rounds())), "minute")
                + ". Add them with --resume and --max-time";
        return RunGate.stored(run)
                .map(gate -> lead(gate, analysis, run.manifest().baseline(), more))
                .orElse(analysis);
    }

    /**
     * Puts the outcome at the head of an analysis.
     *
     * @param more what so many more samples would take, in words
     */
    public static Analysis lead(Gate gate, Analysis analysis, String against, IntFunction<String> more) {
        List<String> lines = Stream.of(failed(gate), undecided(gate, more), passed(gate))
                .flatMap(each -> each)
                .distinct()
                .toList();
        List<String> opening = new ArrayList<>(List.of("The gate against " + against
                + (gate.outcome() == GateResult.Outcome.UNDECIDED ? " is " : " ") + gate.outcome() + "."));
        opening.addAll(lines.subList(0, Math.min(MOST_SENTENCES, lines.size())));
        if (lines.size() > MOST_SENTENCES) {
            opening.add("The other checks are on the page, and under --details.");
        }
        return new Analysis(
                analysis.result(),
                analysis.report().ledBy(opening, section(gate)),
                analysis.extraFiles(),
                gate.result());
    }

    /** Where a figure has failed over all thread counts, the single ones add nothing. */
    private static Stream<String> failed(Gate gate) {
        boolean overall = gate.having(GateResult.Outcome.FAILED)
                .anyMatch(check ->
                        check instanceof GateCheck timed && !timed.change().isPart());
        return gate.having(GateResult.Outcome.FAILED)
                .filter(check -> !(overall
                        && check instanceof GateCheck timed
                        && timed.change().isPart()))
                .map(check -> sentence(check, "is past"));
    }

    /** The measurements that have the same obstacle share one sentence. */
    private static Stream<String> undecided(Gate gate, IntFunction<String> more) {
        List<String> lines = new ArrayList<>();
        Map<String, Set<String>> byObstacle = new LinkedHashMap<>();
        gate.undecided().forEach(check -> {
            String why = check.result().why();
            Integer samples = check.result().moreSamples();
            if (check instanceof ServiceCheck own) {
                lines.add(own.sentence());
            } else if (why != null) {
                byObstacle.computeIfAbsent(why, absent -> new LinkedHashSet<>()).add(check.subject());
            } else {
                lines.add(sentence(check, "may lie on either side of")
                        + (samples == null
                                ? " It lies too close to that for a decision in any reasonable time."
                                : " A decision would take about " + more.apply(samples) + "."));
            }
        });
        byObstacle.forEach((why, names) -> lines.add(cannotJudge(List.copyOf(names), why)));
        if (!gate.lost().isEmpty()) {
            lines.add(cannotJudge(gate.lost(), Change.LOST));
        }
        return lines.stream();
    }

    private static String cannotJudge(List<String> names, String why) {
        return "Cannot judge " + Numbers.shortList(names) + ", because " + why + ".";
    }

    private static Stream<String> passed(Gate gate) {
        return gate.having(GateResult.Outcome.PASSED)
                .filter(check -> !(check instanceof GateCheck timed
                        && (timed.change().isPart() || timed.figure() == Metric.ERRORS)))
                .map(check -> sentence(check, "is within"));
    }

    private static String sentence(Check check, String verb) {
        return check instanceof GateCheck timed ? timedSentence(timed, verb) : ((ServiceCheck) check).sentence();
    }

    private static String timedSentence(GateCheck check, String verb) {
        String why = check.result().why();
        return !check.hasFigure()
                ? check.change().name() + " failed, because " + why + "."
                : "For " + check.change().name() + ", the "
                        + (check.figure() == Metric.ERRORS
                                ? "share of errors"
                                : check.figure().title()) + " is "
                        + check.measured(false) + ", which " + verb + " the limit of " + check.limit()
                        + (why == null ? "." : ": " + why + ".");
    }

    private static Report.Section section(Gate gate) {
        return new Report.Section(
                "The gate's checks",
                "The brackets hold the bounds that were tested. Each is one-sided, and in a run it allows for a look after every round.",
                true,
                List.of(Table.of(
                        gate.checks(),
                        List.of(
                                Table.Column.text("measurement", Check::subject),
                                Table.Column.text(
                                        "figure", check -> check.result().metric()),
                                Table.Column.text("new against old", check -> check.measured(true)),
                                Table.Column.figure("limit", Check::limit),
                                Table.Column.text(
                                        "outcome",
                                        check -> check.result().outcome().toString())))));
    }
}
