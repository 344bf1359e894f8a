package dev.pgduel.harness.load;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Rows;
import dev.pgduel.harness.workload.Workload;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** One call in flight at a time. A lane keeps its own figures, so lanes share no cache line that is written. */
abstract class Lane {
    /** A failing driver may answer at once. Without a pause the lane would spin, and starve its recovery. */
    static final Duration PAUSE_AFTER_ERROR = Duration.ofMillis(1);

    final LoadLoop loop;
    final Tally tally = new Tally();
    final AtomicLong answered = new AtomicLong();
    final AtomicLong failed = new AtomicLong();
    final Workload.Calls calls;
    private long startNanos;

    /** When its latest call ended. It is read once the lane rests. */
    long endedNanos;

    Lane(LoadLoop loop, Workload.Calls calls) {
        this.loop = loop;
        this.calls = calls;
    }

    /** Starts sending, and goes on until the loop stops. Then the lane tells {@link LoadLoop#laneRests()}. */
    abstract void start();

    /** Ends the lane's thread, if it has one. */
    void close() {}

    /**
     * Takes the next call of a fixed rate, and gives the nanoseconds until it is due: 0 in a closed loop or for an
     * overdue call, and negative when there is nothing more to send.
     */
    final long claim() {
        Arrivals arrivals = loop.arrivals();
        if (!loop.maySend() || !calls.hasNext()) {
            return -1;
        }
        if (arrivals == null) {
            return 0;
        }
        long now = System.nanoTime();
        startNanos = arrivals.next(now);
        return startNanos == Arrivals.NONE ? -1 : Math.max(0, startNanos - now);
    }

    /** The nanoseconds that a claimed call still has to wait. Once that is over, it notes how late the wake-up was. */
    final long stillToWait() {
        long left = startNanos - System.nanoTime();
        if (left <= 0 && loop.counts(startNanos)) {
            tally.lateMicros.recordValue(-left / 1_000);
        }
        return left;
    }

    /** Starts the clock for a call that does not follow straight on the last reply. */
    final void resetClock() {
        startNanos = System.nanoTime();
    }

    final void record(Rows rows) {
        long now = System.nanoTime();
        if (!calls.accepts(rows)) {
            loop.fail("It got a wrong reply, of " + rows.count() + " rows, so no figure of it can be trusted.");
        }
        ScriptTally script = tally.script(calls.script());
        if (loop.counts(now)) {
            tally.calls++;
            if (script != null) {
                script.calls++;
            }
        }
        // At a fixed rate a call belongs to the window that it was due in, however late its reply.
        if (loop.counts(loop.arrivals() == null ? now : startNanos)) {
            long micros = (now - startNanos + 500) / 1_000;
            (calls.isSlow() ? tally.slowMicros : tally.fastMicros).recordValue(micros);
            if (script != null) {
                script.micros.recordValue(micros);
            }
        }
        answered.lazySet(answered.getPlain() + 1);
        endedNanos = now;
        startNanos = now;
    }

    final void record(DatabaseException failure) {
        // Counted in the ramp-up and the drain too: a call that waits out its deadline outlasts any window.
        tally.count(failure.reason(), String.valueOf(failure.getMessage()), 1);
        ScriptTally script = tally.script(calls.script());
        if (script != null) {
            script.errors++;
        }
        failed.lazySet(failed.getPlain() + 1);
        endedNanos = System.nanoTime();
        calls.failed(failure);
    }
}
