package dev.pgduel.engine.faults;

import dev.pgduel.analysis.summary.FaultOutcome;
import dev.pgduel.api.Settings;
import dev.pgduel.engine.process.Jdk;
import dev.pgduel.engine.run.Run;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.ServerChoice;
import dev.pgduel.format.Fault;
import dev.pgduel.format.FaultTrial;
import dev.pgduel.format.text.Numbers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code pgduel faults} was asked for, and the order of its trials.
 *
 * @param watch the longest that a trial goes on after the server's return
 */
public record FaultRun(
        List<Contender> contenders,
        List<Fault> faults,
        int rounds,
        int perSecond,
        int threads,
        Duration watch,
        Settings settings,
        @Nullable Integer pool,
        long seed,
        Jdk jdk,
        ServerChoice server)
        implements Run.Job {
    /** More JVMs than this could fill two cores, and then a cure would look like none. */
    private static final int CURES_TOGETHER = 8;

    @Override
    public void play(Run run) throws IOException {
        run.folder().appendText(FaultTrial.FILE, "");
        List<Entrant> entrants = contenders.stream()
                .flatMap(contender -> Entrant.of(contender).stream())
                .toList();
        List<FaultTrial> all = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            for (Fault fault : faults) {
                run.say("Round " + round + " of " + rounds + ": " + fault + ", with "
                        + Numbers.count(entrants.size(), "JVM") + " side by side.");
                all.addAll(Trial.play(run, this, entrants, fault, round, Integer.toString(round)));
            }
            run.manifest().endRound(0);
        }
        for (Fault fault : faults) {
            List<Entrant> candidates = contenders.stream()
                    .filter(contender -> FaultOutcome.hasCureToFind(all, contender.label(), fault))
                    .flatMap(contender -> Entrant.withEachOption(contender).stream())
                    .toList();
            int together = Math.max(CURES_TOGETHER, entrants.size());
            for (int first = 0; first < candidates.size(); first += together) {
                run.say("Looking for the cure of " + fault + ", with each advised option alone.");
                Trial.play(
                        run,
                        this,
                        candidates.subList(first, Math.min(first + together, candidates.size())),
                        fault,
                        0,
                        "cures-" + (first / together + 1));
            }
        }
    }
}
