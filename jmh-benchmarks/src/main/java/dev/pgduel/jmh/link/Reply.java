package dev.pgduel.jmh.link;

import dev.pgduel.api.Setup;
import dev.pgduel.api.meter.JvmMeter;
import dev.pgduel.jmh.load.Tally;
import java.io.Serializable;
import java.util.List;

/** What a fork answers. */
public sealed interface Reply extends Serializable {
    /** The clients are open, with one setup for each target. */
    record Opened(long pid, List<Setup> setups) implements Reply {}

    /**
     * A turn is over and drained.
     *
     * @param discarded the calls of its ramp-up and drain
     * @param used what the JVM used inside the window
     * @param waiting what it used since its last turn
     */
    record Measured(Tally tally, long discarded, JvmMeter.Reading used, JvmMeter.Reading waiting, int peakThreads)
            implements Reply {}

    /** The fork cannot go on. */
    record Failed(boolean badInput, String message) implements Reply {}
}
