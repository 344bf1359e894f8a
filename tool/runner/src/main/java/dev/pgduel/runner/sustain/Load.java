package dev.pgduel.runner.sustain;

import dev.pgduel.harness.meter.JvmTotals;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Window;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that writes for a long time: a contender's JVM, pgbench, or a thread that syncs a file. */
interface Load extends AutoCloseable {
    /**
     * What has happened since the last poll.
     *
     * @param jvm the totals of a contender's JVM
     * @param done whether the load has ended, with every window given
     */
    record Advance(List<Window> windows, @Nullable JvmTotals jvm, boolean done) {}

    /** Starts writing. The leg's clock starts now. */
    void start() throws IOException;

    /** Returns the progress since the last poll. With {@code stop}, the load sends no more, and a later poll reports its end. */
    Advance poll(boolean stop) throws IOException;

    /** The process that makes the load, unless that is pgduel's own. */
    Optional<ProcessHandle> process();

    /** How it went, once it is done. */
    Leg.End end() throws IOException;

    @Override
    void close();
}
