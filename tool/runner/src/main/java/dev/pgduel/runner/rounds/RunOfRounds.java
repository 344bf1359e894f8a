package dev.pgduel.runner.rounds;

import static java.util.stream.Collectors.toSet;

import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Phase;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.TurnChecks;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.RunSummary;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.run.Manifests;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.StopRule;
import dev.pgduel.runner.server.RunServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Plays a scenario's rounds on a load generator. */
public record RunOfRounds(Scenario scenario, LoadGenerator.Opener opener, RoundListener listener, Clock clock)
        implements Run.Job {

    @Override
    public void play(Run run) throws IOException {
        long startNanos = clock.nanos();
        StoredRun stored =
                run.folder().isResumed() ? StoredRun.read(run.folder().path()) : null;
        if (stored != null) {
            Resumption.checkInputs(stored.manifest(), scenario);
            TurnChecks.missing(stored).ifPresent(damage -> {
                throw new UnusableFileException(damage.message());
            });
        }
        try (LoadGenerator loadGenerator = opener.open(run, scenario)) {
            Manifest facts = Manifests.ofRounds(
                    scenario, loadGenerator.server().map(RunServer::facts).orElse(null));
            List<Turn> turns = new ArrayList<>();
            if (stored != null) {
                Resumption.check(stored.manifest(), facts, scenario, loadGenerator);
                turns.addAll(run.folder()
                        .keepWholeRounds(stored.manifest().progress().rounds()));
                run.manifest().resume(stored.manifest());
            } else {
                for (Map.Entry<String, String> file :
                        scenario.workload().copies().entrySet()) {
                    run.folder().keep(file.getKey(), file.getValue());
                }
                run.manifest().begin(facts);
            }
            run.manifest().stopBy(scenario.stop());
            listener.planned(scenario);
            if (turns.isEmpty()) {
                loadGenerator.lookFirst(run, scenario);
            }
            boolean settled = turns.isEmpty()
                    && scenario.stop()
                            .isSettled(new StoredRun("", run.manifest().save(), turns, false));
            if (scenario.kind() != RunKind.EXPLAIN && !settled) {
                playRounds(run, loadGenerator, turns, startNanos);
                loadGenerator.finish();
            }
        }
    }

    /** A resumed run comes with the turns of its whole rounds, and gets at least one more. */
    private void playRounds(Run run, LoadGenerator loadGenerator, List<Turn> turns, long startNanos)
            throws IOException {
        StopRule stop = scenario.stop();
        Set<String> decided = Set.of();
        Measurement measurement = Measurement.of(scenario, List.copyOf(turns));
        run.manifest().endPhase(Phase.PREPARING);
        for (int number = run.manifest().rounds() + 1; ; number++) {
            long roundStartNanos = clock.nanos();
            Random random = new Random(Seeds.of(scenario.seed(), number));
            List<Cores> placements = Schedule.shuffled(scenario.placements(), random);
            for (Cores placement : placements) {
                listener.roundStarted(number, placements.size() - 1 - placements.indexOf(placement));
                try (Round round = new Round(number, placement, scenario, loadGenerator, run, listener, clock)) {
                    turns.addAll(round.play(scenario.playingIn(number, decided), measurement, random));
                }
            }

            StoredRun soFar = new StoredRun("", run.manifest().endRound(turns.size()), turns, false);
            Summary standings = RunSummary.of(soFar, null);
            listener.roundEnded(standings);
            if (number >= stop.least()) {
                Set<String> open = stop.open(soFar, standings);
                if (open.isEmpty()) {
                    return;
                }
                if (!stop.allows(number + 1, Duration.ofNanos(2 * clock.nanos() - roundStartNanos - startNanos))) {
                    warnOfPrecision(run);
                    return;
                }
                decided = scenario.contenders().stream()
                        .filter(each -> !each.isControl()
                                && !each.label().equals(scenario.baseline())
                                && !open.contains(each.label()))
                        .map(Contender::label)
                        .collect(toSet());
            }
        }
    }

    /** A gate that runs out of time says so in its own result. */
    private void warnOfPrecision(Run run) {
        if (scenario.stop() instanceof StopRule.Precision precision) {
            run.warn(
                    Warning.Kind.PRECISION_MISSED,
                    "After " + run.manifest().rounds()
                            + " rounds, the cap, some overall intervals are still wider than "
                            + Numbers.percent(precision.margin()) + ". Raise --max-rounds, or quieten the machine.");
        }
    }
}
