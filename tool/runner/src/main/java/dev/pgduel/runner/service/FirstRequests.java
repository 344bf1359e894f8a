package dev.pgduel.runner.service;

import dev.pgduel.api.adapter.Threads;
import dev.pgduel.runner.http.HttpFailure;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.workload.requests.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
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
    private final Supplier<RequestSender> sender;
    private final SplittableRandom random;
    private volatile Map<Request, Conversation> before = Map.of();
    private long slowestNanos;

    /**
     * What came of playing the file.
     *
     * @param before what the client knew before each request
     * @param failed what became of each request that failed, in words
     * @param times how long each request took
     * @param hung the request that got no whole reply in time, after which no more were sent
     */
    record Play(
            Map<Request, Conversation> before,
            Map<Request, String> failed,
            Map<Request, Duration> times,
            Optional<Request> hung) {}

    /** Gives the service's pool a size. */
    interface Resizer {
        void resize(int pool) throws IOException;
    }

    /** The sender is asked for anew each time, since a service may be restarted to change its pool. */
    FirstRequests(List<Request> requests, Supplier<RequestSender> sender, long seed) {
        this.requests = requests;
        this.sender = sender;
        this.random = new SplittableRandom(seed);
    }

    /** Whether the service connects to its database. A pool may wait for a first request, so those that cannot write are tried. */
    boolean connects(LongSupplier connections, Abort abort) {
        // A plain server may listen before it has opened its pool.
        for (int second = 0; second < 3 && connections.getAsLong() == 0; second++) {
            abort.sleep(Duration.ofSeconds(1));
        }
        return connections.getAsLong() > 0
                || requests.stream()
                        .filter(request -> request.isSafe() && request.uses().isEmpty())
                        .anyMatch(request -> {
                            status(request);
                            return connections.getAsLong() > 0;
                        });
    }

    /** Plays the file once, in order, as an editor would. That logs in, and gives the cookies and the tokens for the load. */
    Play play(RequestSender through, Consumer<String> secrets) {
        Conversation conversation = new Conversation();
        Map<Request, Conversation> known = new HashMap<>();
        Map<Request, String> failed = new LinkedHashMap<>();
        Map<Request, Duration> times = new HashMap<>();
        through.draw(conversation, random.split());
        for (Request request : requests) {
            known.put(request, conversation.copy());
            long start = System.nanoTime();
            try {
                failure(request, through, conversation).ifPresent(why -> failed.put(request, why));
            } catch (HttpFailure e) {
                failed.put(request, "no reply");
                if (e.isTimeout()) {
                    return new Play(known, failed, times, Optional.of(request));
                }
            }
            times.put(request, Duration.ofNanos(System.nanoTime() - start));
            slowestNanos = Math.max(slowestNanos, System.nanoTime() - start);
            conversation.secrets().forEach(secrets);
        }
        before = known;
        return new Play(known, failed, times, Optional.empty());
    }

    private Optional<String> failure(Request request, RequestSender through, Conversation conversation) {
        if (!conversation.replies.keySet().containsAll(request.uses())) {
            return Optional.of("not sent, since it needs a reply that failed");
        }
        int status = through.send(request, conversation, random.split()).status();
        for (int draw = 1; draw < DRAWS && !request.accepts(status); draw++) {
            through.draw(conversation, random.split());
            status = through.send(request, conversation, random.split()).status();
        }
        return request.accepts(status)
                ? through.lacking(request, conversation).map(value -> "its reply lacks " + value.place())
                : Optional.of("status " + status);
    }

    /** The smallest pool on which a request gets its reply while no other is in flight. */
    int connectionsAtOnce(Request request, Resizer pool) throws IOException {
        int size = 1;
        pool.resize(size);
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
        return size;
    }

    private FutureTask<Integer> inBackground(Request request) {
        FutureTask<Integer> reply = new FutureTask<>(() -> bestStatus(request));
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

    private int bestStatus(Request request) {
        int best = status(request);
        for (int draw = 1; draw < DRAWS && best >= 500 && best != NO_REPLY; draw++) {
            best = Math.min(best, status(request));
        }
        return best;
    }

    private int status(Request request) {
        Conversation conversation =
                before.getOrDefault(request, new Conversation()).copy();
        if (!conversation.replies.keySet().containsAll(request.uses())) {
            return NO_REPLY;
        }
        try {
            sender.get().draw(conversation, random.split());
            return sender.get().send(request, conversation, random.split()).status();
        } catch (HttpFailure e) {
            return NO_REPLY;
        }
    }
}
