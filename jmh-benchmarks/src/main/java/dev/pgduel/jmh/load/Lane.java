package dev.pgduel.jmh.load;

import java.util.concurrent.atomic.AtomicLong;
import dev.pgduel.api.DatabaseException;
import java.time.Duration;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Workload;
/** One call in flight at a time. A lane keeps its own figures, so lanes share no cache line that is written. */
abstract class Lane {
    /** A failing driver may answer at once. Without a pause the lane would spin, and starve its recovery. */
    static final Duration PAUSE_AFTER_ERROR = Duration.ofMillis(1);

    final LoadLoop loop;
    final Tally tally = Tally.empty();
    final AtomicLong answered = new AtomicLong();
    private final Workload.Calls calls;
    private long startNanos;

    Lane(LoadLoop loop, Workload.Calls calls) {
        this.loop = loop;
        this.calls = calls;
    }

    /** Starts sending, and goes on until the loop stops. Then the lane tells {@link LoadLoop#laneRests()}. */
    abstract void start();

    /** Ends the lane's thread, if it has one. */
    void close() {}

    /** Starts the clock for a call that does not follow straight on the last reply. */
    final void resetClock() {
        startNanos = System.nanoTime();
    }

    final Query next() {
        return calls.next();
    }

    final void record(Rows rows) {
        long now = System.nanoTime();
        if (!calls.accepts(rows)) {
            loop.fail("It got a wrong reply, of " + rows.count() + " rows, so no figure of it can be trusted.");
        } else if (loop.counts(now)) {
            tally.latencyMicros().recordValue((now - startNanos + 500) / 1_000);
        }
        answered.lazySet(answered.getPlain() + 1);
        startNanos = now;
    }

    final void record(DatabaseException failure) {
        // Counted in the ramp-up and the drain too: a call that waits out its deadline outlasts any window.
        tally.count(failure);
    }
}
