package dev.pgduel.analysis.diff;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.pgduel.analysis.Analysis;
import dev.pgduel.analysis.report.Report;
import dev.pgduel.analysis.report.Table;
import dev.pgduel.analysis.summary.GateResult;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Holds every change to its limits. It passes only what it has shown to be within them, and fails only what it has shown to be past them. */
final class Gate {
    private static final int MOST_SENTENCES = 6;

    private final List<GateCheck> checks = new ArrayList<>();
    private final List<String> lost;

    /** Takes the cells that only the old side has too, which may be those that crashed. */
    Gate(List<Change> changes, List<String> lost, Limits limits) {
        this.lost = lost;
        Map<Boolean, Long> sizes = changes.stream()
                .collect(groupingBy(
                        Change::isPart,
                        summingLong(change -> change.limited(limits).size())));
        for (Change change : changes) {
            // The single thread counts of a run together have as much chance of a false failure as its overall checks.
            double familyShare = 1.0 / sizes.size() / requireNonNull(sizes.get(change.isPart()));
            change.limited(limits)
                    .forEach((figure, limit) -> checks.add(GateCheck.of(change, figure, limit, familyShare)));
        }
    }

    GateResult result() {
        return new GateResult(outcome(), checks.stream().map(GateCheck::result).toList());
    }

    GateResult.Outcome outcome() {
        return having(GateResult.Outcome.FAILED).findAny().isPresent()
                ? GateResult.Outcome.FAILED
                : lost.isEmpty() && !checks.isEmpty() && undecided().findAny().isEmpty()
                        ? GateResult.Outcome.PASSED
                        : GateResult.Outcome.UNDECIDED;
    }

    /** The contenders that more rounds could decide. */
    Set<String> open() {
        return undecided()
                .filter(GateCheck::open)
                .map(check -> check.result().contender())
                .collect(toSet());
    }

    private Stream<GateCheck> having(GateResult.Outcome outcome) {
        return checks.stream().filter(check -> check.is(outcome));
    }

    /** What keeps the contenders that have not failed from passing. */
    private Stream<GateCheck> undecided() {
        Set<String> failed = having(GateResult.Outcome.FAILED)
                .map(check -> check.result().contender())
                .collect(toSet());
        return having(GateResult.Outcome.UNDECIDED)
                .filter(check ->
                        check.isNeeded() && !failed.contains(check.result().contender()));
    }

    /**
     * Puts the outcome at the head of an analysis.
     *
     * @param more what so many more samples would take, in words
     */
    Analysis lead(Analysis analysis, String against, IntFunction<String> more) {
        List<String> lines = new ArrayList<>();
        // Where a figure has failed over all thread counts, the single ones add nothing.
        boolean overall = having(GateResult.Outcome.FAILED)
                .anyMatch(check -> !check.change().isPart());
        having(GateResult.Outcome.FAILED)
                .filter(check -> !overall || !check.change().isPart())
                .forEach(check -> lines.add(sentence(check, "is past")));
        undecided().filter(check -> check.result().why() == null).forEach(check -> {
            Integer samples = check.result().moreSamples();
            lines.add(sentence(check, "may lie on either side of")
                    + (samples == null
                            ? " It lies too close to that for a decision in any reasonable time."
                            : " A decision would take about " + more.apply(samples) + "."));
        });
        undecided()
                .filter(check -> check.result().why() != null)
                .collect(groupingBy(
                        check -> check.result().why(),
                        LinkedHashMap::new,
                        mapping(check -> check.change().name(), toCollection(LinkedHashSet::new))))
                .forEach((why, names) ->
                        lines.add("Cannot judge " + Numbers.shortList(List.copyOf(names)) + ", because " + why + "."));
        if (!lost.isEmpty()) {
            lines.add("Cannot judge " + Numbers.shortList(lost) + ", because " + Change.LOST + ".");
        }
        having(GateResult.Outcome.PASSED)
                .filter(check -> !check.change().isPart() && check.figure() != Limits.Figure.ERRORS)
                .forEach(check -> lines.add(sentence(check, "is within")));

        List<String> opening = new ArrayList<>(List.of("The gate against " + against
                + (outcome() == GateResult.Outcome.UNDECIDED ? " is " : " ") + outcome() + "."));
        opening.addAll(lines.subList(0, Math.min(MOST_SENTENCES, lines.size())));
        if (lines.size() > MOST_SENTENCES) {
            opening.add("The table of the gate's checks has the others.");
        }
        return new Analysis(
                analysis.summary(), analysis.report().ledBy(opening, section()), analysis.extraFiles(), result());
    }

    private static String sentence(GateCheck check, String verb) {
        String why = check.result().why();
        return check.measured().equals("-")
                ? check.change().name() + " failed, because " + why + "."
                : "For " + check.change().name() + ", the "
                        + (check.figure() == Limits.Figure.ERRORS ? "share of errors" : check.figure().title) + " is "
                        + check.measured() + ", which " + verb + " the limit of " + check.limit()
                        + (why == null ? "." : ": " + why + ".");
    }

    private Report.Section section() {
        return new Report.Section(
                "The gate's checks",
                "Each interval is the one that was tested. In a run it allows for a look after every round, so it is wider than the others here.",
                true,
                List.of(Table.of(
                        checks,
                        List.of(
                                Table.Column.text(
                                        "measurement", check -> check.change().name()),
                                Table.Column.text(
                                        "figure", check -> check.figure().key()),
                                Table.Column.text("new against old", GateCheck::measured),
                                Table.Column.figure("limit", GateCheck::limit),
                                Table.Column.text(
                                        "outcome",
                                        check -> check.result().outcome().toString())))));
    }
}
