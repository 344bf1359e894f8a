package dev.pgduel.api.adapter;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SteppedTransaction;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Puts a blocking client behind a queue, as a WebFlux application does to keep it off the event loops. It has one
 * worker thread for each connection, since more would only wait inside the pool, or a virtual thread for each call.
 */
public final class QueuedClient implements Client.Async {
    private final Client.Blocking client;
    private final Executor threads;
    private final Watchdog watchdog;
    private final long deadlineNanos;

    public QueuedClient(Client.Blocking client, Duration deadline) {
        this.client = client;
        this.watchdog = new Watchdog(deadline);
        this.deadlineNanos = deadline.toNanos();
        ThreadFactory factory = Threads.factory("pgduel-worker", client.virtualThreads());
        if (client.virtualThreads()) {
            threads = task -> factory.newThread(task).start();
        } else {
            // A transfer queue takes no lock, which an event loop could otherwise have to wait for.
            int size = client.setup().pool();
            ThreadPoolExecutor pool =
                    new ThreadPoolExecutor(size, size, 0, TimeUnit.SECONDS, new LinkedTransferQueue<>(), factory);
            pool.prestartAllCoreThreads();
            threads = pool;
        }
    }

    @Override
    public void execute(Query query, Callback callback) {
        enqueue(() -> client.execute(query), callback);
    }

    @Override
    public boolean playsSteps() {
        return client.playsSteps();
    }

    @Override
    public void play(SteppedTransaction transaction, Callback callback) {
        enqueue(() -> client.play(transaction), callback);
    }

    @Override
    public Object bindable(Object value) {
        return client.bindable(value);
    }

    @Override
    public Object portable(Object decoded, boolean isJson) {
        return client.portable(decoded, isJson);
    }

    private void enqueue(Supplier<Rows> work, Callback callback) {
        Callback call = watchdog.watch(callback);
        if (call != null) {
            long queued = System.nanoTime();
            try {
                threads.execute(() -> run(work, call, queued));
            } catch (RejectedExecutionException e) {
                call.failed(new DatabaseException(DatabaseException.CONNECTION, "The client is closed", e));
            }
        }
    }

    private void run(Supplier<Rows> work, Callback call, long queuedNanos) {
        if (System.nanoTime() - queuedNanos > deadlineNanos) {
            call.failed(new DatabaseException(DatabaseException.DEADLINE, "No thread was free in time", null));
            return;
        }
        Rows rows;
        try {
            rows = work.get();
        } catch (RuntimeException e) {
            call.failed(DatabaseException.of(null, e));
            return;
        }
        call.succeeded(rows);
    }

    @Override
    public Setup setup() {
        return client.setup();
    }

    @Override
    public void close() {
        watchdog.close();
        if (threads instanceof ExecutorService pool) {
            pool.shutdownNow();
        }
        client.close();
    }
}
