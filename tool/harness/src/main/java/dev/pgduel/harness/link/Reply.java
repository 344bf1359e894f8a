package dev.pgduel.harness.link;

import dev.pgduel.api.Setup;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.meter.JvmTotals;
import dev.pgduel.harness.workload.ScriptCounts;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A fork's answer to an order. */
public sealed interface Reply extends Serializable {
    /** The clients are open, with one setup for each route. */
    record Opened(long pid, List<Setup> setups) implements Reply {}

    /** The latency that was asked for. */
    record Timed(Tally tally, int peakThreads) implements Reply {}

    /**
     * A turn is over and drained.
     *
     * @param discarded the calls of its ramp-up and drain
     * @param trickled the calls that were made afterwards, while the compiler finished
     * @param used what the JVM used over the whole turn, with its ramp-up and drain
     * @param waiting what it used since its last turn
     */
    record Counted(
            long calls,
            long discarded,
            long trickled,
            long drainNanos,
            Map<String, Long> errors,
            JvmMeter.Reading used,
            JvmMeter.Reading waiting,
            List<ScriptCount> scripts,
            List<ScriptCounts> totals)
            implements Reply {}

    /** The calls of one of the user's scripts in a turn. */
    record ScriptCount(long calls, long errors) implements Serializable {

        public static List<ScriptCount> of(Tally tally) {
            return tally.scripts().stream()
                    .map(script -> new ScriptCount(script.calls(), script.errors()))
                    .toList();
        }
    }

    /**
     * What a sustained load has done.
     *
     * @param windows those that have ended since the last poll
     * @param acknowledged the rows that the server has reported so far
     * @param failure why the load stopped itself
     */
    record Written(
            List<WindowEnd> windows,
            boolean done,
            long calls,
            long acknowledged,
            long errors,
            @Nullable String failure,
            JvmTotals jvm)
            implements Reply {}

    /** The rows so far, and the time since the load began. */
    record WindowEnd(long row, long nanos) implements Serializable {}

    /** What a steady load has done: when each call was sent, and how it ended. Both lists hold only what is new since the last poll. */
    record Calls(List<Sent> sent, List<Ended> ended) implements Reply {}

    /** A call's number, and the wall clock when it was handed to the library. */
    record Sent(long number, long millis) implements Serializable {}

    /**
     * The end of a call.
     *
     * @param failure the cause of a failure, or null
     * @param detail the message of a failure, or else the reply as text
     */
    record Ended(long number, long millis, @Nullable String failure, String detail) implements Serializable {}

    /** The fork is alive. */
    record Pong() implements Reply {}

    /** The fork cannot go on. */
    record Failed(boolean badInput, String message) implements Reply {
        public static Failed of(RuntimeException failure) {
            return new Failed(failure instanceof IllegalArgumentException, String.valueOf(failure.getMessage()));
        }
    }
}
