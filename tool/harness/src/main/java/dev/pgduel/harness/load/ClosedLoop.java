package dev.pgduel.harness.load;

import dev.pgduel.api.Client;
import dev.pgduel.api.adapter.Threads;
import dev.pgduel.harness.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A closed loop, which keeps a number of calls in flight on one client: each reply sends the next call.
 *
 * <p>One thread drives it, by calling {@link #start} or {@link #rampUp}, then {@link #count}, and then {@link #drain}. The
 * callers share only a few volatile fields, which are written once in a turn, so the loop adds no contention of its own
 * to the driver's. For the same reason a caller's figures have no lock, and may be read only after a drain.
 */
public final class ClosedLoop implements AutoCloseable {

    private static final Duration RAMP_POLL = Duration.ofMillis(1);

    private static final Duration LONGEST_RAMP = Duration.ofSeconds(2);
    /** Enough calls for each caller that every connection of the turn has been used before the window opens. */
    private static final int RAMP_CALLS_PER_CALLER = 2;
    /** Longer than a call can take when it waits out its deadline both for a connection and for the reply. */
    static final Duration LONGEST_DRAIN = Duration.ofSeconds(30);

    static final String STILL_IN_FLIGHT =
            "Its calls were still in flight " + LONGEST_DRAIN.toSeconds() + " s after the last was sent.";

    private static final Duration COMPILER_POLL = Duration.ofMillis(4);

    /** The JIT drops a method from its queue once that has not run for 50 ms, so a call is made more often than that. */
    private static final int POLLS_PER_TRICKLE = 5;

    private static final Duration LONGEST_COMPILER_WAIT = Duration.ofSeconds(3);

    private final Client client;
    private final Workload workload;
    private final ThreadFactory threads;
    private final ScheduledExecutorService starter =
            Executors.newSingleThreadScheduledExecutor(Threads.factory("pgduel-starter", false));
    private final List<Caller> callers = new ArrayList<>();
    private final Semaphore resting = new Semaphore(0);
    private int active;

    private volatile boolean running;
    private volatile boolean singleCall;
    private volatile long opensNanos = Long.MAX_VALUE;
    private volatile long closesNanos = Long.MAX_VALUE;
    private volatile @Nullable String failure;

    public ClosedLoop(Client client, Workload workload) {
        this.client = client;
        this.workload = workload;
        this.threads = Threads.factory("pgduel-caller", client instanceof Client.Blocking b && b.virtualThreads());
    }

    /** Starts a closed loop: each reply sends the next call. */
    public void start(int inFlight) {
        while (callers.size() < inFlight) {
            Workload.Calls calls = workload.calls(callers.size());
            callers.add(
                    client instanceof Client.Async async
                            ? new AsyncCaller(this, calls, async, starter)
                            : new BlockingCaller(this, calls, (Client.Blocking) client, threads));
        }
        active = inFlight;
        opensNanos = Long.MAX_VALUE;
        running = true;
        callers.subList(0, active).forEach(Caller::start);
    }

    /** Starts the loop, and waits until it is steady and the {@code least} time has passed. */
    public void rampUp(int inFlight, Duration least) {
        long enough = ended() + (long) RAMP_CALLS_PER_CALLER * inFlight;
        start(inFlight);
        awaitClock(System.nanoTime() + least.toNanos());
        long giveUp = System.nanoTime() + LONGEST_RAMP.toNanos();
        while (running && ended() < enough && System.nanoTime() < giveUp) {
            LockSupport.parkNanos(RAMP_POLL.toNanos());
        }
    }

    /** Waits while a JIT compiler works, and makes a call now and then to keep its queue alive. */
    public void awaitCompiler(BooleanSupplier isCompiling) throws InterruptedException {
        long giveUp = System.nanoTime() + LONGEST_COMPILER_WAIT.toNanos();
        for (int poll = 1; isCompiling.getAsBoolean() && System.nanoTime() < giveUp; poll++) {
            Thread.sleep(COMPILER_POLL.toMillis());
            if (poll % POLLS_PER_TRICKLE == 0) {
                trickle();
            }
        }
    }

    /** Makes one call that is not counted. If it fails, the next turn reports that. */
    void trickle() throws InterruptedException {
        singleCall = true;
        start(1);
        awaitRest();
        singleCall = false;
    }

    /**
     * Counts the calls that end in the next stretch of time, and returns when it is over. The callers compare their own
     * clock readings with its ends, so it is exact however late this thread wakes.
     */
    public void count(Duration length) {
        long now = System.nanoTime();
        closesNanos = now + length.toNanos();
        opensNanos = now;
        awaitClock(closesNanos);
    }

    private void awaitClock(long nanos) {
        for (long now = System.nanoTime(); running && now < nanos; now = System.nanoTime()) {
            LockSupport.parkNanos(nanos - now);
        }
    }

    /** Stops sending, waits for the calls in flight, and returns the window's counts and latency. */
    public Tally drain() throws InterruptedException {
        return drain(true);
    }

    /** Works like {@link #drain()} but leaves out the latency, which takes too long to gather after a short turn. */
    public Tally drainCounts() throws InterruptedException {
        return drain(false);
    }

    private Tally drain(boolean withLatency) throws InterruptedException {
        running = false;
        long stoppedNanos = System.nanoTime();
        awaitRest();
        Tally total = new Tally();
        for (int i = 0; i < active; i++) {
            total.drainNanos = Math.max(total.drainNanos, callers.get(i).endedNanos - stoppedNanos);
            callers.get(i).tally.drainInto(total, withLatency);
        }

        return total;
    }

    private void awaitRest() throws InterruptedException {
        if (!resting.tryAcquire(active, LONGEST_DRAIN.toSeconds(), TimeUnit.SECONDS)) {
            fail(STILL_IN_FLIGHT);
        }
        check();
    }

    /** Every reply so far, counted or not. */
    public long answered() {
        long sum = 0;
        for (int i = 0; i < callers.size(); i++) {
            sum += callers.get(i).answered.get();
        }
        return sum;
    }

    private long ended() {
        long sum = answered();
        for (int i = 0; i < callers.size(); i++) {
            sum += callers.get(i).failed.get();
        }
        return sum;
    }

    /** Throws if a reply was wrong or the driver broke. */
    public void check() {
        String cause = failure;
        if (cause != null) {
            throw new LoadException(cause);
        }
    }

    /** Whether a caller may send another call. */
    boolean maySend() {
        boolean may = running;
        if (singleCall) {
            running = false;
        }
        return may;
    }

    boolean counts(long nanos) {
        return nanos >= opensNanos && nanos < closesNanos;
    }

    void fail(String cause) {
        failure = cause;
        running = false;
    }

    void callerRests() {
        resting.release();
    }

    @Override
    public void close() {
        running = false;
        callers.forEach(Caller::close);
        starter.shutdownNow();
    }
}
