package dev.pgduel.cli.run;

import java.time.Duration;
import java.io.IOException;
import dev.pgduel.analysis.run.Manifest;
import org.jspecify.annotations.Nullable;
import dev.pgduel.analysis.run.Point;
import dev.pgduel.analysis.run.Turn;
/** One contender's JVM in one round. */
public interface Entrant extends AutoCloseable {
    /** Waits until it can take turns, and says what it really runs with. */
    Manifest.Entry awaitReady() throws IOException;

    /** Takes a light load that may run beside other entrants', to get its compiler going. */
    Turn prime(Point point, Duration length) throws IOException;

    /** Works alone for one turn. */
    Turn take(Point point, Duration length) throws IOException;

    /** The turns from here on are the measured ones. */
    void endWarmup() throws IOException;

    @Nullable Integer peakThreads();

    @Nullable Long residentBytes();

    /** Ends in good order after its last turn. */
    void finish() throws IOException;

    /** Ends at once. */
    @Override
    void close();
}
