package dev.pgduel.api.adapter;

import dev.pgduel.api.Callback;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Rows;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Gives async calls a deadline. The libraries' own timers cost a scheduled task for each call, which would be charged
 * to the library; this costs one entry in a lock-free queue, which one thread sweeps ten times a second.
 */
public final class Watchdog implements AutoCloseable {
    private static final long SWEEP_MILLIS = 100;
    /** Overdue calls still sit in the library's queues. Past this many, a new call fails at once. */
    private static final int MOST_OVERDUE = 1_000;

    private static final AtomicReferenceFieldUpdater<Call, Callback> CALLBACK =
            AtomicReferenceFieldUpdater.newUpdater(Call.class, Callback.class, "callback");

    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final AtomicInteger overdue = new AtomicInteger();
    private final Duration deadline;
    private final Thread sweeper;
    private volatile int sweeps;
    private volatile boolean closed;

    public Watchdog(Duration deadline) {
        this.deadline = deadline;
        this.sweeper = new Thread(this::sweep, "pgduel-watchdog");
        sweeper.setDaemon(true);
        sweeper.start();
    }

    /** Returns the callback for the library to call, or null if the call has been refused and must not be sent. */
    public @Nullable Callback watch(Callback callback) {
        if (overdue.get() >= MOST_OVERDUE) {
            callback.failed(new DatabaseException(
                    DatabaseException.DEADLINE, "The server has left " + overdue + " calls unanswered", null));
            return null;
        }
        Call call = new Call(callback, sweeps);
        calls.add(call);
        if (closed) {
            failAll();
            return null;
        }
        return call;
    }

    private void sweep() {
        long allowed = Math.floorDiv(deadline.toMillis(), SWEEP_MILLIS);
        try {
            for (int sweep = 1; !closed; sweep++) {
                Thread.sleep(SWEEP_MILLIS);
                sweeps = sweep;
                int now = sweep;
                calls.removeIf(call -> call.callback == null
                        || (now - call.startSweep > allowed
                                && call.expire(
                                        DatabaseException.DEADLINE, "No reply within " + Durations.format(deadline))));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void failAll() {
        calls.removeIf(call -> call.expire(DatabaseException.CONNECTION, "The client is closed"));
    }

    /** Fails every call that is still waiting. */
    @Override
    public void close() {
        closed = true;
        sweeper.interrupt();
        failAll();
    }

    private final class Call implements Callback {
        volatile @Nullable Callback callback;
        final int startSweep;

        Call(Callback callback, int startSweep) {
            CALLBACK.lazySet(this, callback);
            this.startSweep = startSweep;
        }

        @Override
        public void succeeded(Rows rows) {
            Callback waiting = answer();
            if (waiting != null) {
                waiting.succeeded(rows);
            }
        }

        @Override
        public void failed(DatabaseException failure) {
            Callback waiting = answer();
            if (waiting != null) {
                waiting.failed(failure);
            }
        }

        private @Nullable Callback answer() {
            Callback waiting = CALLBACK.getAndSet(this, null);
            if (waiting == null) {
                overdue.decrementAndGet();
            }
            return waiting;
        }

        boolean expire(String reason, String message) {
            Callback waiting = CALLBACK.getAndSet(this, null);
            if (waiting != null) {
                overdue.incrementAndGet();
                try {
                    waiting.failed(new DatabaseException(reason, message, null));
                } catch (RuntimeException | Error e) {
                    // One caller's fault must not end the sweeper, which keeps every other call's deadline.
                    Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
                }
            }
            return true;
        }
    }
}
