package dev.pgduel.analysis.diff;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.GateResult;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what is surely past its limit. That is all that {@code --fail-over} fails, and what a diff with no limits names. */
final class Regressions {
    private final List<String> failures = new ArrayList<>();
    private final Map<String, List<String>> unjudged = new LinkedHashMap<>();
    private final List<Check> checks = new ArrayList<>();
    private final List<Change> changes;

    /** One figure of one cell, with the one-sided p-value for its being past its limit. */
    private record Check(Change change, Limits.Figure figure, double limit, String found, double p) {}

    /** Takes the cells that only the old side has too, which may be those that crashed. */
    Regressions(List<Change> changes, List<String> lost, Limits limits) {
        this.changes = changes;
        lost.forEach(name -> cannotJudge(Change.LOST, name));
        for (Change change : changes) {
            if (!change.newlyIdleRounds().isEmpty()) {
                failures.add("No call of " + change.name() + " succeeded in the new sample "
                        + Numbers.list(change.newlyIdleRounds()) + " of "
                        + change.cell().rounds().size() + ".");
                continue;
            }
            change.obstacle().ifPresent(why -> cannotJudge(why, change.name()));
            change.limited(limits).forEach((figure, limit) -> check(change, figure, limit, limits.named()));
        }
        // As with verdicts, the checks over all thread counts are one family, and those of single cells another.
        Stream.of(true, false)
                .map(overall -> checks.stream()
                        .filter(check -> check.change.isOverall() == overall)
                        .toList())
                .flatMap(Regressions::rejected)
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
            checks.add(new Check(
                    change,
                    figure,
                    limit,
                    " (" + DiffReport.errors(change) + ")",
                    1 - change.errors().pBelow(limit)));
            return;
        }
        if (change.obstacle().isPresent()) {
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
                                    isRate ? found.pBelow(bound) : 1 - found.pBelow(bound)));
                        },
                        () -> {
                            if (named) {
                                cannotJudge(change.lack(figure), change.name());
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

    /** What {@code --fail-over} says. Its status is 0 for what is merely not shown to be past a limit, so it asks the gate which that is. */
    List<String> verdict(String against, Gate gate) {
        GateResult.Outcome own = outcome(true);
        GateResult.Outcome shown =
                own == GateResult.Outcome.PASSED && gate.outcome() != own ? GateResult.Outcome.UNDECIDED : own;
        List<String> lines = new ArrayList<>(List.of(
                "The gate against " + against + (shown == GateResult.Outcome.UNDECIDED ? " is " : " ") + shown + "."));
        lines.addAll(findings());
        halved().forEach(change -> lines.add("The rate of " + change.name() + " measured under half of the old one."));
        if (shown == GateResult.Outcome.UNDECIDED) {
            lines.add(
                    "--fail-over fails only what is surely past a limit. Use --gate, which passes only what is surely within it.");
        }
        return lines;
    }

    /** A sentence for each way in which something is surely past its limit, or could not be checked. */
    List<String> findings() {
        return Stream.concat(failures.stream(), obstacles().stream()).toList();
    }

    private List<Change> halved() {
        return changes.stream()
                .filter(change -> change.speed().mean() < Math.log(0.5))
                .toList();
    }

    /** A sentence for each reason why something could not be checked. */
    List<String> obstacles() {
        return unjudged.entrySet().stream()
                .map(each -> "Cannot judge " + Numbers.shortList(each.getValue()) + ", because " + each.getKey() + ".")
                .toList();
    }

    /** Without limits of the user's, what is worse is named and does not fail. */
    GateResult.Outcome outcome(boolean mayFail) {
        return mayFail && !failures.isEmpty()
                ? GateResult.Outcome.FAILED
                : unjudged.isEmpty() && (!mayFail || halved().isEmpty())
                        ? GateResult.Outcome.PASSED
                        : GateResult.Outcome.UNDECIDED;
    }
}
