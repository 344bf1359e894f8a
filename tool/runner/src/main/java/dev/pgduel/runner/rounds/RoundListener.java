package dev.pgduel.runner.rounds;

import dev.pgduel.results.summary.Summary;
import dev.pgduel.runner.scenario.Scenario;
import java.time.Duration;

/** Hears how the rounds of a run are getting on. */
public interface RoundListener {

    /** The run is about to begin. */
    default void planned(Scenario scenario) {}

    /** A round is starting its JVMs for one placement, with {@code placementsLeft} others still to come. */
    default void roundStarted(int number, int placementsLeft) {}

    /** The round's JVMs are being started or warmed. */
    default void preparing(String activity) {}

    /** About a second has passed in a step that takes longer. */
    default void tick() {}

    /** Reports how much of the schedule has been played. */
    default void measuring(Duration done, Duration total) {}

    default void roundEnded(Summary standings) {}
}
