package dev.pgduel.jmh.load;

import java.util.ArrayList;
import dev.pgduel.api.Client;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import dev.pgduel.api.adapter.Threads;
import java.util.concurrent.TimeUnit;
import dev.pgduel.api.Workload;
/** Keeps a number of calls in flight on one client. One thread drives it: start, open, close, drain. */
public final class LoadLoop implements AutoCloseable {
    private static final Duration RAMP = Duration.ofMillis(30);
    private static final Duration LONGEST_RAMP = Duration.ofSeconds(2);
    /** Enough calls for each lane that every connection of the turn has been used before the window opens. */
    private static final int RAMP_CALLS_PER_LANE = 4;
    /** Longer than a call can take when it waits out its deadline both for a connection and for the reply. */
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(30);

    private final Client client;
    private final Workload workload;
    private final ThreadFactory threads;
    private final ScheduledExecutorService starter =
            Executors.newSingleThreadScheduledExecutor(Threads.factory("pgduel-starter", false));
    private final List<Lane> lanes = new ArrayList<>();
    private final Semaphore resting = new Semaphore(0);
    private int active;
    private volatile boolean running;
    private volatile long opensNanos = Long.MAX_VALUE;
    private volatile long closesNanos = Long.MAX_VALUE;
    private volatile @Nullable String failure;

    public LoadLoop(Client client, Workload workload) {
        this.client = client;
        this.workload = workload;
        this.threads = Threads.factory("pgduel-lane", client instanceof Client.Blocking b && b.virtualThreads());
    }

    public void start(int inFlight) {
        while (lanes.size() < inFlight) {
            Workload.Calls calls = workload.calls(lanes.size());
            lanes.add(client instanceof Client.Async async
                    ? new AsyncLane(this, calls, async, starter)
                    : new BlockingLane(this, calls, (Client.Blocking) client, threads));
        }
        active = inFlight;
        opensNanos = Long.MAX_VALUE;
        running = true;
        lanes.subList(0, active).forEach(Lane::start);
    }

    /** Starts the load, and waits until it is steady. */
    public void rampUp(int inFlight) {
        long enough = answered() + (long) RAMP_CALLS_PER_LANE * inFlight;
        start(inFlight);
        long giveUp = System.nanoTime() + LONGEST_RAMP.toNanos();
        do {
            LockSupport.parkNanos(RAMP.toNanos());
        } while (running && answered() < enough && System.nanoTime() < giveUp);
    }

    /**
     * Counts the calls that end in the next stretch of time, and returns when it is over. The lanes compare their own
     * clock readings with its ends, so it is exact however late this thread wakes.
     */
    public void count(Duration length) {
        long now = System.nanoTime();
        closesNanos = now + length.toNanos();
        opensNanos = now;
        for (; running && now < closesNanos; now = System.nanoTime()) {
            LockSupport.parkNanos(closesNanos - now);
        }
    }

    /** Stops sending, waits for the calls in flight, and gives what the window held. */
    public Tally drain() throws InterruptedException {
        running = false;
        if (!resting.tryAcquire(active, LONGEST_DRAIN.toSeconds(), TimeUnit.SECONDS)) {
            fail("Its calls were still in flight " + LONGEST_DRAIN.toSeconds() + " s after the last was sent.");
        }
        check();
        Tally total = Tally.empty();
        lanes.subList(0, active).forEach(lane -> lane.tally.drainInto(total));
        return total;
    }

    /** Every reply so far, counted or not. */
    public long answered() {
        long sum = 0;
        for (int i = 0; i < lanes.size(); i++) {
            sum += lanes.get(i).answered.get();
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

    boolean running() {
        return running;
    }

    boolean counts(long nanos) {
        return nanos >= opensNanos && nanos < closesNanos;
    }

    void fail(String cause) {
        failure = cause;
        running = false;
    }

    void laneRests() {
        resting.release();
    }

    @Override
    public void close() {
        running = false;
        lanes.forEach(Lane::close);
        starter.shutdownNow();
    }
}
