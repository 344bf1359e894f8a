package dev.pgduel.runner.service;

import dev.pgduel.api.adapter.Threads;
import dev.pgduel.runner.process.RunException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;

/** Samples how many connections a service has taken from its pool, from a thread of its own, until it is closed. */
final class HeldConnections implements AutoCloseable {
    private final Duration interval;

    private volatile boolean closed;
    private volatile long heldNanos;
    private volatile int most;

    /** Counts only the connections beyond those that are taken now. */
    HeldConnections(IntSupplier active, Duration interval) {
        this.interval = interval;
        int before = active.getAsInt();
        Threads.factory("pgduel-pool-watch", false)
                .newThread(() -> sample(() -> Math.max(0, active.getAsInt() - before)))
                .start();
    }

    private void sample(IntSupplier held) {
        long sum = 0;
        try {
            for (long earlier = System.nanoTime(); !closed; LockSupport.parkNanos(interval.toNanos())) {
                int count = held.getAsInt();
                long now = System.nanoTime();
                sum += count * (now - earlier);
                heldNanos = sum;
                earlier = now;
                if (count > most) {
                    most = count;
                }
            }
        } catch (RunException e) {
            // The service has ended, which the run reports.
        }
    }

    /** The time for which connections were held, summed over them. */
    long heldNanos() {
        return heldNanos;
    }

    int most() {
        return most;
    }

    @Override
    public void close() {
        closed = true;
    }
}
