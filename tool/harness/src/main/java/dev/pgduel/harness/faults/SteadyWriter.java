package dev.pgduel.harness.faults;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import dev.pgduel.api.adapter.Threads;
import dev.pgduel.harness.link.Bridge;
import dev.pgduel.harness.link.ClientJvm;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.workload.Handicap;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes numbered rows as it is ordered, and only observes: it gives no call a deadline, and repeats none. */
public final class SteadyWriter {
    /** The first calls wait for each other. A cold JVM would otherwise build a backlog, which is a fault of its own. */
    private static final int COLD_CALLS = 30;

    /** Delays a busy caller after a failure, so that it does not spin while the server is away. */
    private static final Executor AFTER_FAILURE = CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS);

    private final Semaphore endings = new Semaphore(0);
    private final Client client;
    private final int mostThreads;
    private final Duration handicap;
    private final Executor threads;
    private final List<Reply.Sent> sent = new ArrayList<>();
    private final List<Reply.Ended> ended = new ArrayList<>();

    private SteadyWriter(Client client, int mostThreads, Duration handicap) {
        this.client = client;
        this.handicap = handicap;
        this.mostThreads = mostThreads;
        boolean virtual = client instanceof Client.Blocking blocking && blocking.virtualThreads();
        threads = new ThreadPoolExecutor(
                0,
                virtual ? Integer.MAX_VALUE : mostThreads,
                1,
                TimeUnit.MINUTES,
                new SynchronousQueue<>(),
                Threads.factory("pgduel-caller", virtual));
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Bridge.enter();
        ClientJvm.run((client, open, link, inbox) -> {
            Order order = inbox.take();
            SteadyWriter writer = new SteadyWriter(
                    client,
                    order instanceof Order.Steady steady ? steady.threads() : Integer.MAX_VALUE,
                    open.handicap());
            ThreadFactory arrivals = Threads.factory("pgduel-arrivals", false);
            for (long written = 0; !(order instanceof Order.Proceed); order = inbox.take()) {
                if (order instanceof Order.Steady steady) {
                    arrivals.newThread(() -> writer.send(steady)).start();
                } else if (order instanceof Order.Busy busy) {
                    arrivals.newThread(() -> writer.send(busy)).start();
                } else if (order instanceof Order.Write write) {
                    writer.call(Sql.parse(write.sql()), written++, write.millis());
                } else {
                    link.send(writer.take());
                }
            }
        });
    }

    private void send(Order.Busy order) {
        Sql sql = Sql.parse(order.sql());
        for (long number = 0; ; number++) {
            call(sql, number);
            endings.release(number == COLD_CALLS ? order.callers() - 1 : 0);
            endings.acquireUninterruptibly();
        }
    }

    private void send(Order.Steady order) {
        Sql sql = Sql.parse(order.sql());
        long startNanos = System.nanoTime();
        for (long number = 0; ; number++) {
            long offset = number * 1_000_000_000 / order.perSecond();
            while (System.nanoTime() < startNanos + offset) {
                LockSupport.parkNanos(startNanos + offset - System.nanoTime());
            }
            call(sql, number);
            if (number < COLD_CALLS) {
                endings.acquireUninterruptibly();
                startNanos = System.nanoTime() - offset;
            }
        }
    }

    private void call(Sql sql, long number, Long... more) {
        synchronized (this) {
            sent.add(new Reply.Sent(number, System.currentTimeMillis()));
        }
        Handicap.burn(handicap);
        Query query = new Query.Statement(
                sql, Stream.concat(Stream.of(number), Stream.of(more)).toList());
        Callback callback = new Callback() {
            @Override
            public void succeeded(Rows rows) {
                end(number, null, rows.values().stream().map(String::valueOf).collect(joining(",")));
            }

            @Override
            public void failed(DatabaseException failure) {
                end(number, failure.reason(), String.valueOf(failure.getMessage()));
            }
        };
        try {
            if (client instanceof Client.Async async) {
                async.execute(query, callback);
            } else {
                threads.execute(() -> block(query, callback));
            }
        } catch (RejectedExecutionException e) {
            end(
                    number,
                    "no thread",
                    "All " + mostThreads + " of the application's threads were waiting for the library");
        } catch (RuntimeException e) {
            callback.failed(DatabaseException.of(null, e));
        }
    }

    private void block(Query query, Callback callback) {
        try {
            callback.succeeded(client.call(query));
        } catch (RuntimeException e) {
            callback.failed(DatabaseException.of(null, e));
        }
    }

    private synchronized void end(long number, @Nullable String failure, String detail) {
        ended.add(new Reply.Ended(number, System.currentTimeMillis(), failure, detail));
        if (failure == null) {
            endings.release();
        } else {
            AFTER_FAILURE.execute(endings::release);
        }
    }

    private synchronized Reply take() {
        Reply reply = new Reply.Calls(List.copyOf(sent), List.copyOf(ended));
        sent.clear();
        ended.clear();
        return reply;
    }
}
