package dev.pgduel.harness.load;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Rows;
import dev.pgduel.harness.workload.Workload;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** One caller of a closed loop, with one call in flight at a time. It keeps its own figures, so callers write to no shared cache line. */
abstract class Caller {
    /** A failing driver may answer at once. Without a pause the caller would spin, and starve its recovery. */
    static final Duration PAUSE_AFTER_ERROR = Duration.ofMillis(1);

    final ClosedLoop loop;
    final Tally tally = new Tally();
    final AtomicLong answered = new AtomicLong();
    final AtomicLong failed = new AtomicLong();
    final Workload.Calls calls;
    private long startNanos;

    /** When its latest call ended. Read only while the caller is idle. */
    long endedNanos;

    Caller(ClosedLoop loop, Workload.Calls calls) {
        this.loop = loop;
        this.calls = calls;
    }

    /** Starts sending, and goes on until the loop stops. Then the caller tells {@link ClosedLoop#callerRests()}. */
    abstract void start();

    /** Ends the caller's thread, if it has one. */
    void close() {}

    /** Whether there is another call to send. */
    final boolean hasNext() {
        return loop.maySend() && calls.hasNext();
    }

    static String wrong(Rows reply) {
        return "It got a wrong reply, of " + reply.count() + " rows, so no figure of it can be trusted.";
    }

    /** Starts the clock for a call that does not follow straight on the last reply. */
    final void resetClock() {
        startNanos = System.nanoTime();
    }

    final void record(Rows rows) {
        long now = System.nanoTime();
        if (!calls.accepts(rows)) {
            loop.fail(wrong(rows));
        }
        boolean counts = loop.counts(now);
        tally.record(calls, counts, counts, now - startNanos);
        answered.lazySet(answered.getPlain() + 1);
        endedNanos = now;
        startNanos = now;
    }

    final void record(DatabaseException failure) {
        tally.record(calls, failure);
        failed.lazySet(failed.getPlain() + 1);
        endedNanos = System.nanoTime();
        calls.failed(failure);
    }
}
