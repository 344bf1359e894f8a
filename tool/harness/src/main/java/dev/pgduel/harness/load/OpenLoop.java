package dev.pgduel.harness.load;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Rows;
import dev.pgduel.api.adapter.Threads;
import dev.pgduel.harness.workload.Workload;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sends calls on a Poisson schedule that does not wait for replies.
 *
 * <p>The thread that calls {@link #play} is the generator. It hands each call to a blocking worker or to an event loop, as a
 * server's acceptor would, so both kinds of client pay for one such hop. If every caller is busy, the call waits in a
 * backlog. Its latency counts from when it was due and not from when it was sent, which avoids coordinated omission.
 */
public final class OpenLoop implements AutoCloseable {
    /** A call that has waited this long for a free caller is dropped, and counted as an error. */
    private static final Duration LONGEST_BACKLOG = Duration.ofSeconds(2);

    private final Client client;
    private final Workload workload;

    /** For an async client that has no event loops of its own. */
    private final ExecutorService spareLoop = Executors.newSingleThreadExecutor(Threads.factory("pgduel-loop", false));

    private final List<PacedCaller> callers = new ArrayList<>();

    /** The idle callers. The one that became idle last gets the next call, as in a pool of threads. */
    private final Deque<PacedCaller> idle = new ArrayDeque<>();

    private final Tally tally = new Tally();

    /** A second copy of the schedule, which gives the due time of the oldest waiting call. So the backlog needs only a count. */
    private Arrivals taken = new Arrivals(1, 0);

    private long backlog;
    private int busy;
    private boolean draining;
    private long seed;
    private long startNanos;
    private long opensNanos;
    private long closesNanos;
    private long answered;
    private volatile @Nullable String failure;

    public OpenLoop(Client client, Workload workload) {
        this.client = client;
        this.workload = workload;
    }

    /** Plays a ramp-up and a measured window, waits for the backlog, and returns the window's counts. */
    public Tally play(int inFlight, int perSecond, Duration ramp, Duration length, long scheduleSeed)
            throws InterruptedException {
        while (callers.size() < inFlight) {
            callers.add(new PacedCaller(workload.calls(callers.size())));
        }
        begin(inFlight, perSecond, ramp, length, scheduleSeed);
        Arrivals arrivals = new Arrivals(perSecond, scheduleSeed);
        for (long due = startNanos + arrivals.next();
                due < closesNanos && failure == null;
                due = startNanos + arrivals.next()) {
            for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
                LockSupport.parkNanos(left);
            }
            PacedCaller caller = release(due);
            if (caller != null) {
                caller.hand();
            }
        }
        return drain();
    }

    private synchronized void begin(int inFlight, int perSecond, Duration ramp, Duration length, long scheduleSeed) {
        idle.clear();
        idle.addAll(callers.subList(0, inFlight));
        taken = new Arrivals(perSecond, scheduleSeed);
        seed = scheduleSeed;
        startNanos = System.nanoTime();
        opensNanos = startNanos + ramp.toNanos();
        closesNanos = opensNanos + length.toNanos();
    }

    /** Adds one call to the backlog, and returns the caller that is to make it, or null if all are busy. */
    private synchronized @Nullable PacedCaller release(long dueNanos) {
        if (dueNanos >= opensNanos) {
            tally.lateMicros.recordValue((System.nanoTime() - dueNanos) / 1_000);
        }
        backlog++;
        PacedCaller caller = idle.poll();
        busy += caller == null ? 0 : 1;
        return caller != null && next(caller) ? caller : null;
    }

    /** Gives a caller the oldest call of the backlog. If there is none, it marks the caller idle and returns false. */
    private synchronized boolean next(PacedCaller caller) {
        while (backlog > 0) {
            backlog--;
            caller.dueNanos = startNanos + taken.next();
            if (failure == null && System.nanoTime() - caller.dueNanos <= LONGEST_BACKLOG.toNanos()) {
                caller.calls.moveTo(seed, taken.place());
                return true;
            }
            tally.count("backlog", "Dropped after waiting 2s to be sent", 1);
        }
        idle.push(caller);
        if (--busy == 0 && draining) {
            notifyAll();
        }
        return false;
    }

    private synchronized Tally drain() throws InterruptedException {
        draining = true;
        for (long giveUp = System.nanoTime() + ClosedLoop.LONGEST_DRAIN.toNanos(); busy > 0 && failure == null; ) {
            if (System.nanoTime() > giveUp) {
                failure = ClosedLoop.STILL_IN_FLIGHT;
            }
            wait(1_000);
        }
        draining = false;
        String cause = failure;
        if (cause != null) {
            throw new LoadException(cause);
        }
        Tally total = new Tally();
        tally.drainInto(total, true);
        return total;
    }

    /** Every reply so far, counted or not. */
    public synchronized long answered() {
        return answered;
    }

    /** A call counts for the rate in the window that it ends in, and for the latency in the one that it was due in. */
    private synchronized void record(PacedCaller caller, long nowNanos) {
        answered++;
        tally.record(
                caller.calls,
                nowNanos >= opensNanos && nowNanos < closesNanos,
                caller.dueNanos >= opensNanos,
                nowNanos - caller.dueNanos);
    }

    private synchronized void record(PacedCaller caller, DatabaseException cause) {
        tally.record(caller.calls, cause);
    }

    @Override
    public void close() {
        callers.forEach(PacedCaller::close);
        spareLoop.shutdownNow();
    }

    /** One call in flight at a time: a worker thread of a blocking client, or a callback of an async one. */
    private final class PacedCaller implements Callback {
        private final Workload.Calls calls;
        private final Semaphore go = new Semaphore(0);
        private final Runnable handOver;
        private final @Nullable Thread worker;
        private long dueNanos;

        PacedCaller(Workload.Calls calls) {
            this.calls = calls;
            if (client instanceof Client.Async async) {
                Executor loops = async.eventLoops().orElse(spareLoop);
                Runnable start = () -> guarded(() -> calls.start(async, this));
                handOver = () -> loops.execute(start);
                worker = null;
            } else {
                Client.Blocking blocking = (Client.Blocking) client;
                handOver = go::release;
                worker = Threads.factory("pgduel-worker", blocking.virtualThreads())
                        .newThread(() -> work(blocking));
                worker.start();
            }
        }

        void hand() {
            handOver.run();
        }

        private void work(Client.Blocking blocking) {
            Runnable call = () -> succeeded(calls.call(blocking));
            try {
                while (true) {
                    go.acquire();
                    guarded(call);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        private void guarded(Runnable call) {
            try {
                call.run();
            } catch (DatabaseException e) {
                failed(e);
            } catch (RuntimeException | LinkageError e) {
                failure = "Its driver threw " + e;
            }
        }

        @Override
        public void succeeded(Rows rows) {
            long now = System.nanoTime();
            if (!calls.accepts(rows)) {
                failure = Caller.wrong(rows);
            }
            record(this, now);
            goOn();
        }

        @Override
        public void failed(DatabaseException cause) {
            record(this, cause);
            goOn();
        }

        private void goOn() {
            if (next(this)) {
                hand();
            }
        }

        void close() {
            if (worker != null) {
                worker.interrupt();
            }
        }
    }
}
