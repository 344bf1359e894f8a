package dev.pgduel.engine.rounds;

import dev.pgduel.analysis.summary.RunSummary;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.engine.explain.Observation;
import dev.pgduel.engine.explain.SameRows;
import dev.pgduel.engine.process.Parallel;
import dev.pgduel.engine.run.Manifests;
import dev.pgduel.engine.run.Run;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.Turn;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.harness.workload.BuiltInWorkload;
import dev.pgduel.testbed.TestbedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Plays a scenario's rounds on a rig. */
public record RunOfRounds(Scenario scenario, Rig.Opener opener, RoundListener listener, Clock clock)
        implements Run.Job {

    @Override
    public void play(Run run) throws IOException {
        try (Rig rig = opener.open(run, scenario)) {
            Optional<WorkloadServer> server = rig.server();
            run.manifest()
                    .begin(Manifests.ofRounds(
                            scenario,
                            server.map(postgres -> postgres.workload().describe())
                                    .orElse(BuiltInWorkload.ECHO.describe()),
                            server.map(WorkloadServer::facts).orElse(null)));
            listener.planned(scenario, rig.turnOverhead());
            if (server.isPresent()) {
                observe(run, server.get());
            }
            if (scenario.kind() != RunKind.EXPLAIN) {
                playRounds(run, rig);
                rig.finish();
            }
        }
    }

    private void playRounds(Run run, Rig rig) throws IOException {
        Random random = new Random(scenario.seed());
        Scenario.Rounds rounds = scenario.rounds();
        List<Turn> turns = new ArrayList<>();
        boolean precise = false;
        for (int number = 1; number <= rounds.least() || (!precise && number <= rounds.most()); number++) {
            listener.roundStarted(number);
            try (Round round = new Round(number, scenario, rig, run, listener, clock)) {
                turns.addAll(round.play(random));
            }
            try {
                run.manifest().addReferences(rig.references(number));
            } catch (TestbedException e) {
                // The reference is an extra, so its failure is no reason to lose the run.
                run.warn(Warning.Kind.SKIPPED, "There is no reference from pgbench. " + e.getMessage());
            }
            Summary standings = RunSummary.of(new StoredRun("", run.manifest().endRound(), turns, false), null);
            listener.roundEnded(standings);
            precise = rounds.precision() != null && standings.widestMargin() <= rounds.precision();
        }
        if (rounds.precision() != null && !precise) {
            run.warn(
                    Warning.Kind.PRECISION_MISSED,
                    "After " + rounds.most() + " rounds, the cap, some overall intervals are still wider than "
                            + Numbers.percent(rounds.precision()) + ". Raise --max-rounds, or quieten the machine.");
        }
    }

    /** Watches every contender on the wire, and checks that all get the same rows. The baseline goes first, and the control last. */
    private void observe(Run run, WorkloadServer server) throws IOException {
        List<Contender> watched = scenario.contenders().stream()
                .filter(Contender::hasDriver)
                .sorted(Comparator.comparing(contender -> !contender.label().equals(scenario.baseline())))
                .toList();
        List<Observation> seen =
                Parallel.map(watched, each -> Observation.of(each, scenario, server), run.abort()::check);
        run.manifest()
                .setExplanations(seen.stream()
                        .map(Observation::explanation)
                        .filter(each -> !each.contender().equals(Manifest.CONTROL))
                        .toList());
        run.say(SameRows.check(seen));
    }
}
