package dev.pgduel.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.gate.Change;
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
import java.util.function.IntFunction;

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
        List<String> lines = new ArrayList<>();
        List<GateResult.Outcome> worstFirst = List.of(GateResult.Outcome.FAILED, GateResult.Outcome.UNDECIDED);
        worstFirst.forEach(outcome -> gate.ofServices().stream()
                .filter(check -> check.is(outcome))
                .map(ServiceCheck::sentence)
                .distinct()
                .forEach(lines::add));
        // Where a figure has failed over all thread counts, the single ones add nothing.
        boolean overall = gate.having(GateResult.Outcome.FAILED)
                .anyMatch(check -> !check.change().isPart());
        gate.having(GateResult.Outcome.FAILED)
                .filter(check -> !overall || !check.change().isPart())
                .map(check -> sentence(check, "is past"))
                .distinct()
                .forEach(lines::add);
        gate.undecided().filter(check -> check.result().why() == null).forEach(check -> {
            Integer samples = check.result().moreSamples();
            lines.add(sentence(check, "may lie on either side of")
                    + (samples == null
                            ? " It lies too close to that for a decision in any reasonable time."
                            : " A decision would take about " + more.apply(samples) + "."));
        });
        gate.undecided()
                .filter(check -> check.result().why() != null)
                .collect(groupingBy(
                        check -> check.result().why(),
                        LinkedHashMap::new,
                        mapping(check -> check.change().name(), toCollection(LinkedHashSet::new))))
                .forEach((why, names) ->
                        lines.add("Cannot judge " + Numbers.shortList(List.copyOf(names)) + ", because " + why + "."));
        if (!gate.lost().isEmpty()) {
            lines.add("Cannot judge " + Numbers.shortList(gate.lost()) + ", because " + Change.LOST + ".");
        }
        gate.having(GateResult.Outcome.PASSED)
                .filter(check -> !check.change().isPart() && check.figure() != Metric.ERRORS)
                .forEach(check -> lines.add(sentence(check, "is within")));

        gate.ofServices().stream()
                .filter(check -> check.is(GateResult.Outcome.PASSED))
                .map(ServiceCheck::sentence)
                .forEach(lines::add);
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

    private static String sentence(GateCheck check, String verb) {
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
                List.of(
                        Table.of(
                                gate.ofServices(),
                                List.of(
                                        Table.Column.text(
                                                "service",
                                                check -> check.result().contender()),
                                        Table.Column.text(
                                                "figure",
                                                check -> check.result().metric()),
                                        Table.Column.figure(
                                                "limit",
                                                check -> Numbers.plain(100
                                                                * check.result().limit()) + "%"),
                                        Table.Column.text(
                                                "outcome",
                                                check ->
                                                        check.result().outcome().toString()))),
                        Table.of(
                                gate.checks(),
                                List.of(
                                        Table.Column.text(
                                                "measurement",
                                                check -> check.change().name()),
                                        Table.Column.text(
                                                "figure",
                                                check -> check.figure().toString()),
                                        Table.Column.text("new against old", check -> check.measured(true)),
                                        Table.Column.figure("limit", GateCheck::limit),
                                        Table.Column.text(
                                                "outcome",
                                                check ->
                                                        check.result().outcome().toString())))));
    }
}
