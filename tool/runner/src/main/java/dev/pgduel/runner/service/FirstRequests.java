package dev.pgduel.runner.service;

import dev.pgduel.api.adapter.Threads;
import dev.pgduel.runner.http.HttpFailure;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.workload.requests.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The first requests to a service, sent one at a time. They show whether it is fit to be loaded. */
final class FirstRequests {
    /** A request is tried with this many sets of values, since some may name a row that does not exist. */
    private static final int DRAWS = 3;

    private static final int NO_REPLY = 599;
    private static final int MOST_CONNECTIONS_AT_ONCE = 8;

    /** With what the trial's slowest reply took, the time after which a request is taken to wait for a connection. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final List<Request> requests;
    private final Supplier<RequestMix> mix;
    private final SplittableRandom random;
    private final List<Request> served = new ArrayList<>();
    private long slowestNanos;

    /** Gives the service's pool a size. */
    interface Resizer {
        void resize(int pool) throws IOException;
    }

    /** The mix is asked for anew each time, since a service may be restarted to change its pool. */
    FirstRequests(List<Request> requests, Supplier<RequestMix> mix, long seed) {
        this.requests = requests;
        this.mix = mix;
        this.random = new SplittableRandom(seed);
    }

    /** Whether the service connects to its database. A pool may wait for a first request, so those that cannot write are tried. */
    boolean connects(LongSupplier connections, Abort abort) {
        // A plain server may listen before it has opened its pool.
        for (int second = 0; second < 3 && connections.getAsLong() == 0; second++) {
            abort.sleep(Duration.ofSeconds(1));
        }
        return connections.getAsLong() > 0
                || requests.stream().filter(Request::isSafe).anyMatch(request -> {
                    status(request);
                    return connections.getAsLong() > 0;
                });
    }

    /** Sends each request, and returns those that always failed, with what became of them. */
    List<String> failing() {
        List<String> failing = new ArrayList<>();
        for (Request request : requests) {
            long start = System.nanoTime();
            int best = bestStatus(request, 400);
            slowestNanos = Math.max(slowestNanos, System.nanoTime() - start);
            if (best >= 400) {
                failing.add(request.name() + (best == NO_REPLY ? " (no reply)" : " (status " + best + ")"));
            } else {
                served.add(request);
            }
        }
        return failing;
    }

    /** The smallest pool on which every request gets its reply while no other is in flight. */
    int connectionsAtOnce(Resizer pool) throws IOException {
        int size = 1;
        pool.resize(size);
        for (Request request : served) {
            FutureTask<Integer> reply = inBackground(request);
            for (int status = await(reply); status >= 500; status = await(reply)) {
                if (++size > MOST_CONNECTIONS_AT_ONCE) {
                    throw new RunException("The request " + request.name() + " gets no good reply on a pool of up to "
                            + MOST_CONNECTIONS_AT_ONCE
                            + ", even when it is alone. Leave it out, or size the pool without pgduel.");
                }
                // One that still waits gets the new connection, and one that gave up is sent again.
                pool.resize(size);
                if (await(reply) >= 500 && reply.isDone()) {
                    reply = inBackground(request);
                }
            }
        }
        return size;
    }

    private FutureTask<Integer> inBackground(Request request) {
        FutureTask<Integer> reply = new FutureTask<>(() -> bestStatus(request, 500));
        Threads.factory("pgduel-trial", false).newThread(reply).start();
        return reply;
    }

    private int await(FutureTask<Integer> reply) {
        try {
            return reply.get(PATIENCE.toNanos() + 2 * slowestNanos, TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException e) {
            return NO_REPLY;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunException("The run was interrupted.", e);
        }
    }

    private int bestStatus(Request request, int goodBelow) {
        int best = status(request);
        for (int draw = 1; draw < DRAWS && best >= goodBelow && best != NO_REPLY; draw++) {
            best = Math.min(best, status(request));
        }
        return best;
    }

    private int status(Request request) {
        try {
            return mix.get().send(request, random.split());
        } catch (HttpFailure e) {
            return NO_REPLY;
        }
    }
}
