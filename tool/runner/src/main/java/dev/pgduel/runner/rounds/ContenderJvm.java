package dev.pgduel.runner.rounds;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One contender's JVM in one round. */
public interface ContenderJvm extends AutoCloseable {
    /** Waits until it can take turns, and says what it really runs with. */
    Manifest.Entry awaitReady() throws IOException;

    /** Works for one turn, and then lets its compiler finish. A short turn need not give the latency. */
    Turn take(TurnPlan turn) throws IOException;

    /** The number of calls that it has made between turns, which keep the JIT from dropping queued methods. */
    long trickledCalls();

    /** Closes its pool, and opens one of this point's size. It may start a new process for that. */
    default void reopen(Point point) throws IOException {
        throw new UnsupportedOperationException("This load generator has one pool");
    }

    /** Returns false for a pool that is too small for even one call, and so is not worth measuring. */
    default boolean worksWith(int pool) {
        return true;
    }

    /** Plays a turn that is not stored, and returns the mean time for which a call held connections, if its pool can say. */
    default Optional<Duration> timeHeld(TurnPlan turn) {
        return Optional.empty();
    }

    /** How long the last call of its latest closed loop went on, once no more were sent. */
    Duration latestDrain();

    /** Called between the last turn of the warm-up and the first measured one. */
    void endWarmup() throws IOException;

    /** Called after the measured turns, with their busiest point. */
    default void afterTurns(Point busiest) throws IOException {}

    @Nullable
    Integer peakThreads();

    /** Returns the facts that only a user's own service has, or null. */
    default Manifest.@Nullable Service service() {
        return null;
    }

    /** Returns its process id, or empty if it runs elsewhere. */
    Optional<Long> pid();

    /** Shuts the JVM down gracefully, after its last turn. */
    void finish() throws IOException;

    /** Kills the JVM. */
    @Override
    void close();
}
