package dev.pgduel.runner.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.http.HttpFailure;
import dev.pgduel.runner.http.RequestSource;
import dev.pgduel.workload.requests.Chains;
import dev.pgduel.workload.requests.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Sends one service the user's requests, each chosen by its weight, and counts the statuses of the replies.
 *
 * <p>A chain begins with the cookies and the tokens that its first request had when the file was played in order. What a
 * reply sets stays within its chain, so one that changes a session cannot disturb the requests beside it.
 *
 * <p>The schedule chooses requests and not chains, so that a rate counts requests. A chain that has sent one request waits
 * in a queue until its next is chosen. If none is waiting then, the request before that one is sent in its place.
 */
final class RequestMix implements RequestSource {
    /** A chain that waits while this many others do is dropped. */
    private static final int MOST_WAITING = 10_000;

    private final RequestSender sender;
    private final long seed;
    private final boolean sharesDatabase;
    private final List<Step> steps = new ArrayList<>();
    private final int totalWeight;
    private final Semaphore inFlight = new Semaphore(Integer.MAX_VALUE, true);

    /** One request of the load. */
    private static final class Step {
        final Request request;
        final int weight;
        final Map<Integer, Long> statuses = new ConcurrentHashMap<>();
        final Queue<Conversation> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
        volatile Conversation start = new Conversation();

        @Nullable
        Step before;

        @Nullable
        Step next;

        Step(Request request, int weight) {
            this.request = request;
            this.weight = weight;
        }
    }

    /** Where the contenders share a database, each draws its own values for a request that may write, since those may be keys. */
    RequestMix(List<Request> requests, RequestSender sender, long seed, boolean sharesDatabase) {
        this.sender = sender;
        this.seed = seed;
        this.sharesDatabase = sharesDatabase;
        Chains chains = Chains.of(requests);
        List<Request> loaded = chains.loaded();
        loaded.forEach(request -> steps.add(new Step(request, chains.weight(request))));
        for (List<Request> chain : chains.all()) {
            for (int i = 1; i < chain.size(); i++) {
                Step before = steps.get(loaded.indexOf(chain.get(i - 1)));
                before.next = steps.get(loaded.indexOf(chain.get(i)));
                before.next.before = before;
            }
        }
        totalWeight = steps.stream().mapToInt(step -> step.weight).sum();
    }

    /** Takes what a client knew before each request when the file was played, and drops the chains that have begun. */
    void startFrom(Map<Request, Conversation> before) {
        for (Step step : steps) {
            step.start = before.getOrDefault(step.request, new Conversation());
            step.waiting.clear();
        }
    }

    /** Limits the number of requests in flight. Call it between turns. */
    void limit(int most) {
        inFlight.drainPermits();
        inFlight.release(most);
    }

    @Override
    public List<String> names() {
        return steps.stream().map(step -> step.request.name()).toList();
    }

    /** Adds the statuses since the last turn to one that has just ended. */
    Turn withStatuses(Turn turn) {
        List<Turn.Operation> operations = new ArrayList<>();
        for (Turn.Operation each : requireNonNull(turn.operations())) {
            Map<Integer, Long> seen = steps.get(operations.size()).statuses;
            operations.add(
                    new Turn.Operation(each.name(), each.calls(), each.errors(), each.latency(), new TreeMap<>(seen)));
            seen.clear();
        }
        return turn.withOperations(operations);
    }

    @Override
    public Sender sender(int caller) {
        return new Caller(new SplittableRandom(Seeds.of(seed, caller)));
    }

    private final class Caller implements Sender {
        private final SplittableRandom own;
        private @Nullable SplittableRandom scheduled;
        private int chosen;

        Caller(SplittableRandom own) {
            this.own = own;
        }

        @Override
        public void moveTo(long scheduleSeed, long place) {
            scheduled = Seeds.random(scheduleSeed, place);
        }

        @Override
        public boolean send() {
            SplittableRandom shared = requireNonNullElse(scheduled, own);
            Step step = choose(shared);
            Conversation conversation = step.waiting.poll();
            while (conversation == null && step.before != null) {
                step = step.before;
                conversation = step.waiting.poll();
            }
            chosen = steps.indexOf(step);
            SplittableRandom random = sharesDatabase && (!step.request.isSafe() || step.next != null) ? own : shared;
            if (conversation == null) {
                conversation = step.start.copy();
                sender.draw(conversation, random);
            }
            // A login that stands between two requests of a chain is not in the chain's own start.
            step.start.replies.forEach(conversation.replies::putIfAbsent);
            send(step, conversation, random);
            return true;
        }

        private Step choose(SplittableRandom random) {
            int at = 0;
            for (int left = random.nextInt(totalWeight); left >= steps.get(at).weight; at++) {
                left -= steps.get(at).weight;
            }
            return steps.get(at);
        }

        private void send(Step step, Conversation conversation, SplittableRandom random) {
            if (!conversation.replies.keySet().containsAll(step.request.uses())) {
                throw new HttpFailure("no login", "It needs a value from a login that has failed");
            }
            int status;
            inFlight.acquireUninterruptibly();
            try {
                status = sender.send(step.request, conversation, random).status();
            } finally {
                inFlight.release();
            }
            step.statuses.merge(status, 1L, Long::sum);
            if (!step.request.accepts(status)) {
                throw new HttpFailure("status " + status, "");
            }
            if (sender.lacking(step.request, conversation).isPresent()) {
                throw new HttpFailure("no value", "The reply lacks a value that a later request needs");
            }
            if (step.next != null) {
                step.next.waiting.offer(conversation);
            }
        }

        @Override
        public int kind() {
            return chosen;
        }
    }
}
