package dev.pgduel.report.faults;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.store.CureTest;
import dev.pgduel.results.store.Fault;
import dev.pgduel.results.summary.FaultOutcome;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The advice from a run of faults: which options cure which fault, at what price, and the settings to paste. */
final class Cures {
    private final List<FaultOutcome> outcomes;
    private final List<String> tested;

    Cures(List<FaultOutcome> outcomes) {
        this.outcomes = outcomes;
        tested = outcomes.stream()
                .filter(outcome -> outcome.test() != null)
                .map(FaultOutcome::contender)
                .distinct()
                .toList();
    }

    private List<FaultOutcome> of(String label) {
        return outcomes.stream()
                .filter(outcome -> outcome.contender().equals(label))
                .toList();
    }

    private CureTest test(String label) {
        return requireNonNull(of(label).get(0).test());
    }

    /** The faults that gave a contender a symptom, and which its advised options cure, or do not. */
    private List<Fault> faults(String advised, boolean cured) {
        return of(String.valueOf(of(advised).get(0).variantOf())).stream()
                .filter(plain -> !plain.cures().isEmpty()
                        && plain.cures().stream()
                                        .noneMatch(cure -> cure.options().isEmpty())
                                == cured)
                .map(FaultOutcome::fault)
                .toList();
    }

    /** Contenders of which the same is to be said share their sentences. */
    List<String> sentences() {
        if (tested.isEmpty()) {
            return outcomes.stream().anyMatch(outcome -> !outcome.cures().isEmpty())
                    ? List.of(
                            "This run names no cure, because it tested none under load and on a healthy server. A whole run of pgduel faults does.")
                    : List.of();
        }
        Map<String, List<String>> byVerdict = new LinkedHashMap<>();
        for (String label : tested) {
            String plain = of(label).get(0).variantOf();
            byVerdict
                    .computeIfAbsent(plain == null ? ofOwnOptions(label) : ofAdvice(label), absent -> new ArrayList<>())
                    .add(requireNonNullElse(plain, label));
        }
        return byVerdict.entrySet().stream()
                .filter(each -> !each.getKey().isEmpty())
                .map(each -> "For " + Numbers.list(each.getValue()) + ", "
                        + each.getKey().strip())
                .toList();
    }

    private String ofOwnOptions(String label) {
        List<Fault> failing = of(label).stream()
                .filter(each ->
                        !each.cures().isEmpty() || !requireNonNull(each.test()).holdsIn(each.fault()))
                .map(FaultOutcome::fault)
                .toList();
        return "your own options "
                + harm(test(label))
                        .orElse(
                                failing.isEmpty()
                                        ? "hold in every fault, also under load, and do no harm."
                                        : "do not hold in " + named(failing) + ".");
    }

    private String ofAdvice(String label) {
        CureTest test = test(label);
        CureTest.Advice advice = requireNonNullElse(test.advice(), new CureTest.Advice("", "", ""));
        List<Fault> cured = faults(label, true);
        List<Fault> uncured = faults(label, false);
        if (test.healthy().failedCalls() > 0) {
            boolean withOwn = tested.contains(of(label).get(0).variantOf());
            return (withOwn ? "your own options with the advised ones " : "the advised options ")
                    + harm(test).orElseThrow();
        }
        long extra = test.healthy().roundTrips()
                - requireNonNullElse(test.plainRoundTrips(), test.healthy().roundTrips());
        String cures = cured.isEmpty()
                ? ""
                : "the advised options cure " + named(cured)
                        + ". "
                        + (extra > 0 ? "Every call then takes " + Numbers.count(extra, "more round trip") + ". " : "")
                        + advice.price() + " ";
        return cures
                + (uncured.isEmpty()
                        ? ""
                        : (cured.isEmpty() ? "no" : "No") + " advised option cures " + named(uncured) + ". "
                                + advice.otherwise());
    }

    private static Optional<String> harm(CureTest test) {
        CureTest.Healthy healthy = test.healthy();
        return healthy.failedCalls() == 0
                ? Optional.empty()
                : Optional.of("do harm. On a healthy server " + healthy.failedCalls() + " of " + healthy.calls()
                        + " calls failed, and the rows of " + healthy.committedAnyway() + " of those were committed.");
    }

    private static String named(List<Fault> faults) {
        return Numbers.list(faults.stream().map(fault -> "the " + fault).toList());
    }

    /** Only settings that cured something, and each text once. */
    Report.Section settings() {
        return new Report.Section(
                Report.Role.TO_PASTE,
                "Settings to paste",
                "The values are for production. The trials used the shorter ones in the comments, so that they act within the watch.",
                true,
                tested.stream()
                        .filter(label -> !faults(label, true).isEmpty())
                        .flatMap(label -> Stream.ofNullable(test(label).advice()))
                        .map(CureTest.Advice::settings)
                        .distinct()
                        .<Block>map(Block.Code::new)
                        .toList());
    }

    Report.Section tests() {
        List<Table.Column<String>> columns = new ArrayList<>(List.of(Table.Column.text("contender", label -> label)));
        for (Fault fault : Fault.values()) {
            columns.add(Table.Column.text(
                    "busy, " + fault,
                    label -> of(label).stream()
                            .flatMap(outcome -> requireNonNull(outcome.test()).busy().stream())
                            .filter(busy -> busy.fault() == fault)
                            .map(busy -> FaultReport.brief(busy.recoveryMillis(), busy.hungCalls(), busy.failedCalls()))
                            .findFirst()
                            .orElse("-")));
        }
        columns.add(Table.Column.text(
                "healthy server",
                label -> test(label).healthy().failedCalls() + " of "
                        + test(label).healthy().calls() + " failed"));
        columns.add(Table.Column.number(
                "round trips", label -> test(label).healthy().roundTrips()));
        return new Report.Section(
                "The tests of the cures",
                "Each fault again while every connection is busy, and slow calls after quiet spells with no fault.",
                true,
                List.of(Table.of(tested, columns)));
    }
}
