package dev.pgduel.harness.load;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Rows;
import dev.pgduel.harness.workload.Workload;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A caller that is a chain of callbacks: each reply sends the next call from the thread that it arrived on. */
final class AsyncCaller extends Caller implements Callback {
    private final Client.Async client;
    private final ScheduledExecutorService starter;
    /** Turns a reply that arrives inside {@code execute} into a loop, where it would otherwise recurse. */
    private final AtomicInteger due = new AtomicInteger();

    AsyncCaller(ClosedLoop loop, Workload.Calls calls, Client.Async client, ScheduledExecutorService starter) {
        super(loop, calls);
        this.client = client;
        this.starter = starter;
    }

    @Override
    void start() {
        starter.execute(this::resume);
    }

    private void resume() {
        resetClock();
        send();
    }

    private void send() {
        if (due.getAndIncrement() == 0) {
            do {
                sendOne();
            } while (due.decrementAndGet() != 0);
        }
    }

    private void sendOne() {
        if (!hasNext()) {
            loop.callerRests();
            return;
        }
        try {
            calls.start(client, this);
        } catch (RuntimeException | LinkageError e) {
            loop.fail("Its driver threw " + e);
            loop.callerRests();
        }
    }

    @Override
    public void succeeded(Rows rows) {
        record(rows);
        send();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures to the loop.
    public void failed(DatabaseException failure) {
        record(failure);
        starter.schedule(this::resume, PAUSE_AFTER_ERROR.toNanos(), TimeUnit.NANOSECONDS);
    }
}
