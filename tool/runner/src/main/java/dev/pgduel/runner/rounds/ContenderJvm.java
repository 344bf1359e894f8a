package dev.pgduel.runner.rounds;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One contender's JVM in one round. */
public interface ContenderJvm extends AutoCloseable {
    /** Waits until it can take turns, and says what it really runs with. */
    Manifest.Entry awaitReady() throws IOException;

    /** Takes a light load that may run beside other JVMs', to get its compiler going. */
    Turn prime(Point point, Duration length) throws IOException;

    /** Works alone for one turn. */
    Turn take(Point point, Duration length) throws IOException;

    /** The same for a turn that is shorter than the rig's long one. It need not give the latency. */
    default Turn takeShort(Point point, Duration length) throws IOException {
        return take(point, length);
    }

    /** Adds up the short turns that it has taken since its last sum. At a rate, the sum has their latency. */
    default Turn sum(List<Turn> turns) {
        return Turn.sum(turns);
    }

    /** Closes its pool, and opens one of this point's size. */
    default void reopen(Point point) {
        throw new UnsupportedOperationException("This rig has one pool");
    }

    /** How long the last call of its latest closed loop went on, once no more were sent. */
    Duration latestDrain();

    /** The turns from here on are the measured ones. */
    void endWarmup() throws IOException;

    @Nullable
    Integer peakThreads();

    /** Its process, unless it runs elsewhere. */
    Optional<Long> pid();

    /** Ends in good order after its last turn. */
    void finish() throws IOException;

    /** Ends at once. */
    @Override
    void close();
}
