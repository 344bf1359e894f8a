package dev.pgduel.report.sustained;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgduel.results.diagnosis.Blame;
import dev.pgduel.results.diagnosis.Diagnosis;
import dev.pgduel.results.diagnosis.Dips;
import dev.pgduel.results.diagnosis.Slowdown;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says in plain words what a sustained run found. */
record DiagnosisSentences(Diagnosis diagnosis, String noun) {
    /** Under this, a fall cannot be told from warm-up and noise. */
    private static final double LEAST_SECONDS = 8;

    private static final int LEAST_WINDOWS = 10;

    List<String> answer() {
        List<String> answer = new ArrayList<>();
        diagnosis
                .slowdowns()
                .forEach(each -> answer.add(each.contender() + (each.gradual() ? " slid" : " fell") + " to "
                        + Math.round(100 * each.ratio()) + "% of its rate "
                        + (each.gradual() ? "around " : "at ")
                        + place(each.atRow(), each.atSeconds(), each.atDataMegabytes()) + ", from "
                        + Numbers.plain(each.perSecondBefore()) + " to "
                        + Numbers.plain(each.perSecondAfter()) + " a second"
                        + (each.recoveredAtSeconds() == null
                                ? ""
                                : ", until " + Numbers.plain(each.recoveredAtSeconds()) + " s")
                        + ". Layer: " + each.blame().layer() + "."));
        diagnosis
                .dips()
                .forEach(each -> answer.add(
                        each.contender() + " dipped every " + Numbers.plain(each.periodSeconds()) + " s from "
                                + place(each.atRow(), each.atSeconds(), each.atDataMegabytes()) + ": " + each.count()
                                + " times, for " + Numbers.plain(each.meanSeconds()) + " s each, to "
                                + Math.round(100 * each.ratio()) + "% of its rate. Layer: "
                                + each.blame().layer() + "."));
        for (Diagnosis.LegFigures leg : diagnosis.legs()) {
            if (diagnosis.slowdowns().stream()
                    .noneMatch(each -> each.contender().equals(leg.contender()))) {
                answer.add(leg.contender() + " made " + Numbers.count(leg.rows(), noun) + " at "
                        + Numbers.plain(leg.perSecond()) + " a second"
                        + (leg.seconds() < LEAST_SECONDS || leg.windows() < LEAST_WINDOWS
                                ? ". That is too short to rule a slowdown out, which takes "
                                        + Numbers.plain(LEAST_SECONDS) + " s and " + LEAST_WINDOWS + " windows."
                                : ", and never lost a third of its rate for long."));
            }
        }
        if (diagnosis.legs().size() > 1) {
            answer.add(
                    "The loads ran one after another, and each inherited the last one's disk, so they get no verdict.");
        }
        return answer;
    }

    List<String> findings() {
        List<String> findings = new ArrayList<>();
        diagnosis
                .slowdowns()
                .forEach(each -> explain(
                        "the slowdown of " + each.contender() + " at " + Numbers.plain(each.atSeconds()) + " s",
                        each.blame(),
                        findings));
        diagnosis.dips().forEach(each -> explain("the dips of " + each.contender(), each.blame(), findings));
        diagnosis.legs().stream()
                .filter(leg -> leg.inTable() != null && leg.inTable().equals(leg.acknowledged()))
                .forEach(leg -> findings.add("Checked: the table of " + leg.contender() + " gained exactly the "
                        + Numbers.count(requireNonNull(leg.inTable()), "row") + " acknowledged."));
        return findings;
    }

    private static void explain(String what, Blame blame, List<String> findings) {
        findings.add("Evidence for " + what + ": " + String.join("; ", blame.evidence()) + ".");
        if (!blame.ruledOut().isEmpty()) {
            findings.add("Ruled out: " + String.join("; ", blame.ruledOut()) + ".");
        }
    }

    /** The next experiments, as a shell takes them. */
    String experiments() {
        return Stream.concat(
                        diagnosis.slowdowns().stream().map(Slowdown::blame),
                        diagnosis.dips().stream().map(Dips::blame))
                .map(Blame::next)
                .filter(Objects::nonNull)
                .distinct()
                .map(next -> "# " + next.shows() + "\n" + next.command())
                .collect(joining("\n"));
    }

    private String place(long row, double seconds, @Nullable Double megabytes) {
        return noun + " " + Numbers.plain((double) row) + " (" + Numbers.plain(seconds) + " s"
                + (megabytes == null ? "" : ", with a database of " + Numbers.plain(megabytes) + " MB") + ")";
    }
}
