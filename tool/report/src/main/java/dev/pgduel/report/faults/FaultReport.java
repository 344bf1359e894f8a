package dev.pgduel.report.faults;

import static dev.pgduel.report.document.Table.Column.figure;
import static dev.pgduel.report.document.Table.Column.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Chart;
import dev.pgduel.report.document.Conclusion;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.report.facts.RunFacts;
import dev.pgduel.results.store.Fault;
import dev.pgduel.results.store.FaultTrial;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.summary.FaultOutcome;
import dev.pgduel.results.summary.FaultResult;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The report of a run of faults. */
public final class FaultReport {
    /** A backlog is answered in one burst, which would flatten the rest of a chart. */
    private static final double HIGHEST_SHOWN = 1.5;

    private FaultReport() {}

    public static Report of(StoredRun run, FaultResult summary, List<FaultTrial> trials) {
        Manifest manifest = run.manifest();
        List<FaultOutcome> outcomes = summary.faults();
        List<Fault> faults =
                outcomes.stream().map(FaultOutcome::fault).distinct().toList();
        Cures cures = new Cures(outcomes);
        List<String> notes = new ArrayList<>(cures.sentences());
        notes.add(data(outcomes));
        List<Report.Section> sections = new ArrayList<>(List.of(
                new Report.Section(
                        Report.Role.LEADING_CHART,
                        "",
                        "",
                        false,
                        faults.stream()
                                .skip(Math.max(0, faults.size() - 1))
                                .<Block>map(last -> chart(last, trials, true))
                                .toList()),
                cures.settings(),
                cures.tests()));
        for (Fault fault : faults) {
            List<FaultOutcome> own = outcomes.stream()
                    .filter(outcome -> outcome.fault() == fault)
                    .toList();
            sections.add(new Report.Section(
                            "The fault " + fault,
                            "Medians over the rounds, with the range where they differ. The charts show the first round.",
                            true,
                            List.of(
                                    chart(fault, trials, false),
                                    fault == faults.get(faults.size() - 1) ? Table.EMPTY : chart(fault, trials, true),
                                    figures(own),
                                    causes(own)))
                    .fold());
        }
        sections.addAll(RunFacts.sections(run));
        List<String> legend = new ArrayList<>();
        if (outcomes.stream().anyMatch(outcome -> outcome.variantOf() != null)) {
            legend.add("\"+advised\" has the time-outs and checks that the library offers. ");
        }
        trials.stream()
                .filter(trial -> trial.fault() == Fault.BLACKHOLE)
                .findFirst()
                .ifPresent(
                        trial -> legend.add(
                                Boolean.TRUE.equals(trial.packetsDropped())
                                        ? "The blackhole dropped packets, with nftables in a network namespace."
                                        : "A proxy made the blackhole, so TCP keep-alive and TCP_USER_TIMEOUT had no effect. Dropping packets needs Linux, nftables and user namespaces."));
        Conclusion conclusion = outcomes.isEmpty()
                ? Conclusion.of(List.of("The run ended before its first fault."))
                : new Conclusion(
                        List.of(),
                        "Time from the server's return to 90% of the rate, and the calls that failed or hung (medians of "
                                + Numbers.count(outcomes.get(0).rounds(), "round") + "):",
                        matrix(outcomes, faults),
                        Table.EMPTY,
                        notes,
                        legend,
                        null);
        return new Report(
                "pgduel faults: what does each driver do when the database goes away?",
                manifest.workload() + (manifest.server() == null ? "" : "; " + RunFacts.server(manifest.server())),
                conclusion,
                List.of(),
                summary.warnings(),
                sections);
    }

    private static Table matrix(List<FaultOutcome> outcomes, List<Fault> faults) {
        List<Table.Column<String>> columns = new ArrayList<>(List.of(text("", label -> label)));
        faults.forEach(fault -> columns.add(text(
                fault.toString(),
                label -> outcomes.stream()
                        .filter(outcome ->
                                outcome.fault() == fault && outcome.contender().equals(label))
                        .map(FaultReport::brief)
                        .findFirst()
                        .orElse("-"))));
        return Table.of(
                outcomes.stream().map(FaultOutcome::contender).distinct().toList(), columns);
    }

    private static String brief(FaultOutcome outcome) {
        if (!outcome.recovered()) {
            return outcome.recoveredRounds() == 0
                    ? "did not recover"
                    : "recovered " + outcome.recoveredRounds() + " of " + outcome.rounds();
        }
        long hung = requireNonNull(outcome.ranges().get(FaultOutcome.Figure.HUNG_CALLS))
                .most();
        return outcome.hungCalls() == 0 && hung > 0
                ? String.format(
                        Locale.ROOT, "%.1f s, up to %d hung", requireNonNull(outcome.recoveryMillis()) / 1e3, hung)
                : brief(outcome.recoveryMillis(), outcome.hungCalls(), outcome.failedCalls());
    }

    static String brief(@Nullable Long recoveryMillis, long hungCalls, long failedCalls) {
        return recoveryMillis == null
                ? "did not recover"
                : String.format(Locale.ROOT, "%.1f s, ", recoveryMillis / 1e3)
                        + (hungCalls > 0
                                ? Numbers.plain((double) hungCalls) + " hung"
                                : Numbers.plain((double) failedCalls) + " failed");
    }

    private static String data(List<FaultOutcome> outcomes) {
        List<String> wrong = outcomes.stream()
                .filter(outcome -> outcome.wrongReplies() + outcome.lostWrites() + outcome.doubleWrites() > 0)
                .map(outcome -> outcome.contender() + " in " + outcome.fault() + " (" + outcome.wrongReplies()
                        + " wrong replies, " + outcome.lostWrites() + " rows lost, " + outcome.doubleWrites()
                        + " written twice)")
                .toList();
        return wrong.isEmpty()
                ? "No reply went to the wrong call, no acknowledged row was lost, and none was written twice."
                : "Data went wrong for " + Numbers.list(wrong) + ".";
    }

    private static Table figures(List<FaultOutcome> outcomes) {
        return Table.of(
                outcomes,
                List.of(
                        text("contender", FaultOutcome::contender),
                        figure("recovered", outcome -> outcome.recoveredRounds() + " of " + outcome.rounds()),
                        ranged("after, ms", FaultOutcome.Figure.RECOVERY, FaultOutcome::recoveryMillis),
                        ranged("failed calls", FaultOutcome.Figure.FAILED_CALLS, FaultOutcome::failedCalls),
                        ranged("hung calls", FaultOutcome.Figure.HUNG_CALLS, FaultOutcome::hungCalls),
                        ranged("longest call, ms", FaultOutcome.Figure.LONGEST_CALL, FaultOutcome::longestCallMillis),
                        ranged(
                                "connections after",
                                FaultOutcome.Figure.CONNECTIONS_AFTER,
                                FaultOutcome::connectionsAfter)));
    }

    private static Table.Column<FaultOutcome> ranged(
            String heading, FaultOutcome.Figure name, Table.NumberOf<FaultOutcome> median) {
        return figure(
                heading,
                outcome -> (median.of(outcome) == null ? "never" : Numbers.orDash(median.of(outcome)))
                        + Optional.ofNullable(outcome.ranges().get(name))
                                .filter(range -> range.least() < range.most())
                                .map(range -> " (" + Numbers.orDash(range.least()) + " to "
                                        + Numbers.orDash(range.most()) + ")")
                                .orElse(""));
    }

    private static Table causes(List<FaultOutcome> outcomes) {
        return new Table(
                List.of(
                        new Table.Heading("contender", false),
                        new Table.Heading("failed in all rounds", true),
                        new Table.Heading("because", false)),
                outcomes.stream()
                        .flatMap(outcome -> outcome.failures().entrySet().stream()
                                .map(cause ->
                                        List.of(outcome.contender(), Numbers.orDash(cause.getValue()), cause.getKey())))
                        .toList());
    }

    private static Chart chart(Fault fault, List<FaultTrial> all, boolean advised) {
        List<FaultTrial> first = all.stream()
                .filter(trial -> trial.fault() == fault && trial.round() == 1)
                .toList();
        List<String> labels = first.stream()
                .filter(trial -> trial.variantOf() == null)
                .map(FaultTrial::contender)
                .toList();
        double step = FaultTrial.Timeline.STEP_MILLIS / 1e3;
        List<Chart.Series> series = first.stream()
                .filter(trial -> (trial.variantOf() != null) == advised)
                .map(trial -> new Chart.Series(
                        trial.contender(),
                        labels.indexOf(requireNonNullElse(trial.variantOf(), trial.contender())),
                        IntStream.range(0, trial.timeline().successes().size())
                                .mapToObj(i -> Chart.Mark.at(
                                        (i + 0.5) * step,
                                        Math.min(
                                                HIGHEST_SHOWN * trial.timeline().perSecond(),
                                                trial.timeline().successes().get(i) / step)))
                                .toList(),
                        List.of()))
                .toList();
        return new Chart(
                fault + (advised ? "-advised" : ""),
                "Successes through the fault " + fault + (advised ? ", with the advised options" : ""),
                Chart.Kind.TRACE,
                Chart.Axis.linear("seconds, with the fault marked"),
                Chart.Axis.linear("writes a second, with bursts cut off"),
                series,
                first.stream()
                        .findFirst()
                        .map(FaultTrial::timeline)
                        .map(line -> new Chart.Guides(
                                line.successes().size() * step,
                                List.of(line.faultMillis() / 1e3, line.backMillis() / 1e3),
                                true))
                        .orElse(null));
    }
}
