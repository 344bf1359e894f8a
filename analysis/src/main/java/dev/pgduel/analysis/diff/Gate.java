package dev.pgduel.analysis.diff;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.analysis.stats.Difference;
import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.CostMetric;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds every change to its limits. It passes only what it has been able to check. */
final class Gate {
    private final List<String> failures = new ArrayList<>();
    private final Map<String, List<String>> unjudged = new LinkedHashMap<>();
    private final List<Check> checks = new ArrayList<>();

    /** One figure of one cell, with the one-sided p-value for its being past its limit. */
    private record Check(
            Change change, Limits.Figure figure, double limit, String found, boolean measuredPast, double p) {}

    /** Takes the cells that only the old side has too, which may be those that crashed. */
    Gate(List<Change> changes, List<String> lost, Limits limits) {
        lost.forEach(name -> cannotJudge("the new side lacks it. Measure it there, or remove it from the old", name));
        for (Change change : changes) {
            if (!change.newlyIdleRounds().isEmpty()) {
                failures.add("No call of " + change.name() + " succeeded in the new sample "
                        + Numbers.list(change.newlyIdleRounds()) + " of "
                        + change.cell().rounds().size() + ".");
                continue;
            }
            change.obstacle().ifPresent(why -> cannotJudge(why, change.name()));
            limits.shares().forEach((figure, limit) -> check(change, figure, limit, limits.named()));
        }
        // As with verdicts, the checks over all thread counts are one family, and those of single cells another.
        Stream.of(true, false)
                .map(overall -> checks.stream()
                        .filter(check -> check.change.isOverall() == overall)
                        .toList())
                .flatMap(Gate::rejected)
                .collect(groupingBy(Check::figure, TreeMap::new, toList()))
                .forEach((figure, past) -> failures.add(opening(figure, past.get(0).limit) + ", with 95% confidence: "
                        + Numbers.shortList(past.stream()
                                .map(check -> check.change.name() + check.found)
                                .toList()) + "."));
    }

    private static Stream<Check> rejected(List<Check> family) {
        boolean[] rejected = Verdict.holm(family.stream().mapToDouble(Check::p).toArray());
        return IntStream.range(0, family.size()).filter(i -> rejected[i]).mapToObj(family::get);
    }

    private void check(Change change, Limits.Figure figure, double limit, boolean named) {
        if (figure == Limits.Figure.ERRORS) {
            if (change.countsErrors()) {
                Difference rise = change.errors();
                checks.add(new Check(
                        change,
                        figure,
                        limit,
                        " (" + DiffReport.errors(change) + ")",
                        rise.mean() > limit,
                        1 - rise.pBelow(limit)));
            }
            return;
        }
        // A search's latency is that of whichever rate it ended at, and a time's own inverse is its rate.
        boolean searched = !change.fresh().summary().load().costs().contains(CostMetric.P50);
        boolean implied = !named
                && figure == Limits.Figure.MEAN
                && (searched || change.cell().perSecond() == null);
        if (implied || change.obstacle().isPresent()) {
            return;
        }
        change.of(figure)
                .ifPresentOrElse(
                        found -> {
                            boolean isRate = figure == Limits.Figure.RATE;
                            double bound = Math.log(isRate ? 1 - limit : 1 + limit);
                            checks.add(new Check(
                                    change,
                                    figure,
                                    limit,
                                    isRate ? "" : " (" + Numbers.ratio(Math.exp(found.mean())) + "x)",
                                    isRate ? found.mean() < bound : found.mean() > bound,
                                    isRate ? found.pBelow(bound) : 1 - found.pBelow(bound)));
                        },
                        () -> {
                            if (named) {
                                cannotJudge(
                                        "some samples have no " + figure.title
                                                + ", too few calls for one, or one too short for JMeter's clock. Measure for longer, or leave out that limit",
                                        change.name());
                            }
                        });
    }

    private static String opening(Limits.Figure figure, double limit) {
        return switch (figure) {
            case RATE -> limit == 0 ? "Slower" : "Slower by more than " + Numbers.percent(limit);
            case ERRORS -> "The share of errors rose by more than " + Numbers.plain(100 * limit) + " points";
            default -> "The " + figure.title + " rose" + (limit == 0 ? "" : " by more than " + Numbers.percent(limit));
        };
    }

    private void cannotJudge(String why, String name) {
        unjudged.computeIfAbsent(why, absent -> new ArrayList<>()).add(name);
    }

    /** A sentence for each way in which something is surely past its limit. */
    List<String> failures() {
        return failures;
    }

    /** A sentence for each reason why something could not be checked. */
    List<String> obstacles() {
        return unjudged.entrySet().stream()
                .map(each -> "Cannot judge " + Numbers.shortList(each.getValue()) + ", because " + each.getKey() + ".")
                .toList();
    }

    /** What a gate that passes has checked, and what measured past its limit all the same. */
    String passed() {
        long open = checks.stream()
                .filter(Check::measuredPast)
                .map(check -> check.change.name())
                .distinct()
                .count();
        return "No cell is shown to be past its limit, in "
                + Numbers.list(checks.stream()
                        .map(Check::figure)
                        .distinct()
                        .sorted()
                        .map(figure -> figure.title)
                        .toList())
                + "."
                + (open == 0
                        ? ""
                        : " But " + Numbers.count(open, "cell")
                                + " measured past one, within the noise: more samples would settle that.");
    }

    /** Without limits of the user's, what is worse is named and does not fail. */
    Diff.Outcome outcome(boolean mayFail) {
        return mayFail && !failures.isEmpty()
                ? Diff.Outcome.FAILED
                : unjudged.isEmpty() ? Diff.Outcome.PASSED : Diff.Outcome.CANNOT_JUDGE;
    }
}
