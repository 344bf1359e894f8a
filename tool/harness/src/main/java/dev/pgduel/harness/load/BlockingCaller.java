package dev.pgduel.harness.load;

import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.harness.workload.Workload;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** A caller that is one thread, kept from turn to turn as an application's would be. */
final class BlockingCaller extends Caller {
    private final Client.Blocking client;
    private final Semaphore go = new Semaphore(0);
    private final Thread thread;

    BlockingCaller(ClosedLoop loop, Workload.Calls calls, Client.Blocking client, ThreadFactory threads) {
        super(loop, calls);
        this.client = client;
        this.thread = threads.newThread(this::serve);
        thread.start();
    }

    @Override
    void start() {
        go.release();
    }

    private void serve() {
        try {
            while (true) {
                go.acquire();
                resetClock();
                while (hasNext()) {
                    call();
                }
                loop.callerRests();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void call() {
        try {
            record(calls.call(client));
        } catch (DatabaseException e) {
            record(e);
            LockSupport.parkNanos(PAUSE_AFTER_ERROR.toNanos());
            resetClock();
        } catch (RuntimeException | LinkageError e) {
            loop.fail("Its driver threw " + e);
        }
    }

    @Override
    void close() {
        thread.interrupt();
    }
}
