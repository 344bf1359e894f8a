package dev.pgduel.engine.rounds;

import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.engine.scenario.Scenario;
import java.time.Duration;

/** Hears how the rounds of a run are getting on. */
public interface RoundListener {
    default void planned(Scenario scenario, Duration turnOverhead) {}

    default void roundStarted(int number) {}

    /** The round's JVMs are being started or warmed. */
    default void preparing(String activity) {}

    /** About a second has passed in a step that takes longer. */
    default void tick() {}

    default void measuring(int done, int turns) {}

    default void roundEnded(Summary standings) {}
}
