package dev.pgduel.cli.run;

import dev.pgduel.analysis.Numbers;
import dev.pgduel.analysis.UnusableFileException;
import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.analysis.run.RunFolder;
import dev.pgduel.analysis.run.Warning;
import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.summary.Comparison;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.cli.Home;
import dev.pgduel.cli.scenario.Lineup;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.server.Server;
import dev.pgduel.cli.why.Observation;
import dev.pgduel.cli.why.SameRows;
import dev.pgduel.testbed.TestbedException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Plays a scenario's rounds into a run's folder. */
public final class RunOfRounds {
    private final Scenario scenario;
    private final Rig.Kind kind;
    private final RunFolder folder;
    private final Abort abort;
    private final Progress progress;

    public RunOfRounds(Scenario scenario, Rig.Kind kind, RunFolder folder, Abort abort, Progress progress) {
        this.scenario = scenario;
        this.kind = kind;
        this.folder = folder;
        this.abort = abort;
        this.progress = progress;
    }

    /** Runs to the end, or gives the cause of an early one. Bad input found before the first turn leaves no folder. */
    public Optional<String> run() {
        RoundLedger ledger = null;
        try (Rig rig = kind.open(new Rig.Context(scenario, Home.catalog(), folder, abort, progress::say))) {
            ledger = new RoundLedger(folder, kind, scenario, rig.server());
            String failure = play(rig, ledger);
            ledger.warn(rig.warnings());
            ledger.end(failure);
            return Optional.ofNullable(failure);
        } catch (IOException e) {
            return Optional.of(abort.causeOr(
                    "Cannot write to " + folder.path() + ": " + e + ". Free some space there, or give --out."));
        } catch (RuntimeException e) {
            if (ledger == null || ledger.isEmpty()) {
                folder.discard();
            }
            throw e;
        }
    }

    private @Nullable String play(Rig rig, RoundLedger ledger) {
        Random random = new Random(scenario.seed());
        Scenario.Rounds rounds = scenario.rounds();
        progress.plan(scenario, kind.turnOverhead());
        try {
            if (rig.server().isPresent()) {
                observe(rig, rig.server().get(), ledger);
            }
            if (!kind.measures()) {
                return null;
            }
            boolean precise = false;
            for (int number = 1; number <= rounds.least() || (!precise && number <= rounds.most()); number++) {
                progress.startRound(number);
                try (Round round = new Round(number, scenario, kind, rig, ledger, progress)) {
                    round.play(random);
                }
                refer(rig, ledger, number);
                Summary standings = ledger.endRound();
                progress.endRound(standings);
                precise = rounds.precision() != null && widestMargin(standings) <= rounds.precision();
            }
            if (rounds.precision() != null && !precise) {
                ledger.warn(List.of(new Warning(
                        Warning.Kind.PRECISION_MISSED,
                        "After " + rounds.most() + " rounds, the cap, some overall" + " intervals are still wider than "
                                + Numbers.percent(rounds.precision())
                                + ". Raise --max-rounds, or quieten the machine.")));
            }
            rig.finish();
            return null;
        } catch (RunException | UnusableFileException | IOException e) {
            return abort.causeOr(String.valueOf(e.getMessage()));
        }
    }

    /** Watches every contender on the wire, and checks that all get the same rows. The baseline goes first, and the control last. */
    private void observe(Rig rig, Server server, RoundLedger ledger) throws IOException {
        List<Contender> watched = scenario.contenders().stream()
                .filter(Lineup::hasDriver)
                .sorted(Comparator.comparing(contender -> !contender.label().equals(scenario.baseline())))
                .toList();
        List<Observation> seen = Together.take(
                watched, contender -> Observation.of(rig.libraries(contender), scenario, server), abort::check);
        ledger.explain(seen.stream()
                .map(Observation::explanation)
                .filter(each -> !each.contender().equals(Manifest.CONTROL))
                .toList());
        progress.say(SameRows.check(seen));
    }

    /** The reference is an extra, so its failure is no reason to lose the run. */
    private static void refer(Rig rig, RoundLedger ledger, int round) throws IOException {
        try {
            ledger.refer(rig.references(round));
        } catch (TestbedException e) {
            ledger.warn(List.of(
                    new Warning(Warning.Kind.SKIPPED, "There is no reference from pgbench. " + e.getMessage())));
        }
    }

    /** How far the widest overall interval reaches from its estimate. */
    static double widestMargin(Summary summary) {
        return summary.comparisons().stream()
                .filter(comparison -> comparison.threads() == null)
                .map(Comparison::ratio)
                .filter(Objects::nonNull)
                .mapToDouble(Interval::margin)
                .max()
                .orElse(Double.POSITIVE_INFINITY);
    }
}
