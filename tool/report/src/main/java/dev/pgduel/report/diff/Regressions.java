package dev.pgduel.report.diff;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.gate.Change;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.stats.Difference;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what is surely worse, for a diff that has no limits. */
final class Regressions {
    private final List<String> failures = new ArrayList<>();
    private final Map<String, List<String>> unjudged = new LinkedHashMap<>();
    private final List<Check> checks = new ArrayList<>();

    /** One figure of one cell, with the one-sided p-value for its being past its limit. */
    private record Check(Change change, Metric figure, double limit, String found, double p) {}

    Regressions(List<Change> changes) {
        for (Change change : changes) {
            if (!change.newlyIdleRounds().isEmpty()) {
                failures.add("No call of " + change.name() + " succeeded in the new sample "
                        + Numbers.list(change.newlyIdleRounds()) + " of "
                        + change.cell().rounds().size() + ".");
                continue;
            }
            change.obstacle().ifPresent(why -> cannotJudge(why, change.name()));
            change.limited(Limits.of(0)).forEach((figure, limit) -> check(change, figure, limit));
        }
        rejected(checks)
                .collect(groupingBy(Check::figure, TreeMap::new, toList()))
                .forEach((figure, past) -> failures.add(opening(figure, past.get(0).limit) + ", with 95% confidence: "
                        + Numbers.shortList(past.stream()
                                .map(check -> check.change.name() + check.found)
                                .toList()) + "."));
    }

    private static Stream<Check> rejected(List<Check> family) {
        boolean[] rejected = Verdict.holm(family.stream().mapToDouble(Check::p).toArray(), Difference.ALPHA);
        return IntStream.range(0, family.size()).filter(i -> rejected[i]).mapToObj(family::get);
    }

    private void check(Change change, Metric figure, double limit) {
        if (figure == Metric.ERRORS) {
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
                .ifPresent(found -> checks.add(
                        figure.isCost()
                                ? new Check(
                                        change,
                                        figure,
                                        limit,
                                        " (" + Numbers.ratio(Math.exp(found.mean())) + "x)",
                                        1 - found.pBelow(0))
                                : new Check(change, figure, limit, "", found.pBelow(0))));
    }

    private static String opening(Metric figure, double limit) {
        return switch (figure) {
            case RATE -> "Slower";
            case ERRORS -> "The share of errors rose by more than " + Numbers.plain(100 * limit) + " points";
            default -> "The " + figure.title() + " rose";
        };
    }

    private void cannotJudge(String why, String name) {
        unjudged.computeIfAbsent(why, absent -> new ArrayList<>()).add(name);
    }

    /** A sentence for each way in which something is surely worse, or could not be checked. */
    List<String> findings() {
        return Stream.concat(failures.stream(), obstacles().stream()).toList();
    }

    /** A sentence for each reason why something could not be checked. */
    List<String> obstacles() {
        return unjudged.entrySet().stream()
                .map(each -> "Cannot judge " + Numbers.shortList(each.getValue()) + ", because " + each.getKey() + ".")
                .toList();
    }
}
