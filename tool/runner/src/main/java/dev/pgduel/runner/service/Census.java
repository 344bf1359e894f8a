package dev.pgduel.runner.service;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.RequestCounts;
import dev.pgduel.runner.http.HttpCaller;
import dev.pgduel.runner.http.HttpFailure;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.testbed.proxy.Exchange;
import dev.pgduel.testbed.proxy.WireTap;
import dev.pgduel.workload.requests.Chains;
import dev.pgduel.workload.requests.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Counts what each request does to the database, by sending it alone to a service that connects through a {@link WireTap}.
 *
 * <p>The wire does not say which request a statement belongs to, so everything between a request and the silence after its
 * reply is taken to be that request's. Two things keep other work out. The statements that the service sends while it gets no
 * request are learnt first, and their transactions are left out. And each request is played several times, of which the one
 * with the fewest statements counts. That also drops what is done only now and then, such as filling a cache or preparing.
 *
 * <p>A frequent background job that runs the very statements of a request cannot be told from that request.
 */
final class Census {
    private static final int PLAYS = 4;
    private static final int DRAWS = 3;
    private static final Duration IDLE_WATCH = Duration.ofMillis(500);

    /** Work that a request has handed to another thread is expected to begin within this time. */
    private static final Duration SILENCE = Duration.ofMillis(40);

    /** A connection that is not back after this long, in two plays, has leaked. */
    private static final Duration LONGEST_AFTERWORK = Duration.ofSeconds(1);

    private static final Duration LONGEST_NOISE = Duration.ofMillis(150);

    private record Play(
            int status, long replyBytes, List<Exchange> exchanges, long heldNanos, int mostHeld, boolean kept) {
        long sum(ToLongFunction<Exchange> figure) {
            return exchanges.stream().mapToLong(figure).sum();
        }

        long statements() {
            return sum(exchange -> exchange.statements().size());
        }
    }

    private final RunningService service;
    private final WireTap tap;
    private final Abort abort;
    private final long seed;
    private final Optional<IntSupplier> active;
    private final Set<String> background = new HashSet<>();
    private final Map<Request, List<Play>> plays = new HashMap<>();

    /** Every contender must get the same seed, so that all are sent the same values. */
    Census(RunningService service, WireTap tap, long seed, Abort abort) {
        this.service = service;
        this.tap = tap;
        this.seed = seed;
        this.abort = abort;
        active = service.management().hikari("Pool", "ActiveConnections");
    }

    /** Returns the counts of each request that could be sent, in the file's order. It stops at the first that leaks. */
    Map<Request, RequestCounts> take(String label, Chains chains, FirstRequests.Play opening) {
        settle(Integer.MAX_VALUE);
        tap.takeExchanges();
        abort.sleep(IDLE_WATCH);
        tap.takeExchanges().forEach(exchange -> background.addAll(exchange.statements()));
        for (List<Request> chain : chains.all()) {
            for (int play = 0, draw = 0; play < PLAYS && !hasLeak(); play++) {
                // A write may need new values each time. A read keeps its values, unless they name no row.
                boolean served = play(chain, opening, draw);
                draw += (!served && draw < DRAWS) || !chain.stream().allMatch(Request::isSafe) ? 1 : 0;
            }
        }
        Map<Request, RequestCounts> counts = new LinkedHashMap<>();
        chains.loaded().stream()
                .filter(plays::containsKey)
                .forEach(request -> counts.put(
                        request, counts(label, request, opening.times().getOrDefault(request, Duration.ZERO))));
        return counts;
    }

    /** Whether the pool's own count leaves it possible that a request needs several connections at once. */
    boolean mayHoldSeveral(Request request) {
        return plays.getOrDefault(request, List.of()).stream().anyMatch(play -> play.mostHeld > 1);
    }

    private boolean hasLeak() {
        return plays.values().stream().anyMatch(Census::leaks);
    }

    private static boolean leaks(List<Play> own) {
        return own.stream().filter(Play::kept).count() > 1;
    }

    private boolean play(List<Request> chain, FirstRequests.Play opening, int draw) {
        SplittableRandom random =
                new SplittableRandom(Seeds.of(seed, "census", chain.get(0).line(), draw));
        Conversation conversation =
                opening.before().getOrDefault(chain.get(0), new Conversation()).copy();
        service.sender().draw(conversation, random);
        for (Request request : chain) {
            opening.before().getOrDefault(request, conversation).replies.forEach(conversation.replies::putIfAbsent);
            if (!conversation.replies.keySet().containsAll(request.uses())) {
                return false;
            }
            Play play = play(request, conversation, random);
            plays.computeIfAbsent(request, absent -> new ArrayList<>()).add(play);
            if (!request.accepts(play.status)) {
                return false;
            }
        }
        return true;
    }

    private Play play(Request request, Conversation conversation, SplittableRandom random) {
        int before = active.map(IntSupplier::getAsInt).orElse(0);
        tap.takeExchanges();
        try (HeldConnections held = new HeldConnections(active.orElse(() -> 0), Duration.ofMillis(1))) {
            HttpCaller.Reply reply = service.sender().send(request, conversation, random);
            boolean kept = !settle(before);
            List<Exchange> own = tap.takeExchanges().stream()
                    .filter(exchange ->
                            exchange.statements().isEmpty() || !background.containsAll(exchange.statements()))
                    .toList();
            return new Play(reply.status(), reply.bytes(), own, held.heldNanos(), held.most(), kept);
        } catch (HttpFailure e) {
            throw new RunException(
                    service.process()
                            .failure("gave no reply to " + request.name() + " when that was sent alone ("
                                    + e.getMessage() + ")"),
                    e);
        }
    }

    /** Waits for the work that follows a reply, and returns false if the pool's count has not fallen back to the given one. */
    private boolean settle(int activeBefore) {
        long start = System.nanoTime();
        while (true) {
            abort.sleep(SILENCE);
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            boolean returned = active.map(IntSupplier::getAsInt).orElse(0) <= activeBefore;
            if (returned
                    ? tap.silence().compareTo(SILENCE) >= 0 || waited.compareTo(LONGEST_NOISE) > 0
                    : waited.compareTo(LONGEST_AFTERWORK) > 0) {
                return returned;
            }
        }
    }

    private RequestCounts counts(String label, Request request, Duration first) {
        List<Play> own = requireNonNull(plays.get(request));
        Play least = Collections.min(
                own,
                Comparator.<Play, Boolean>comparing(play -> !request.accepts(play.status))
                        .thenComparingLong(Play::statements)
                        .thenComparingLong(play -> play.sum(Exchange::roundTrips)));
        Play briefest = Collections.min(
                own,
                Comparator.<Play, Boolean>comparing(play -> !request.accepts(play.status))
                        .thenComparingLong(Play::heldNanos));
        RequestCounts.Repeated repeated = least.exchanges.stream()
                .flatMap(exchange -> exchange.statements().stream())
                .collect(groupingBy(sql -> sql, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .filter(most -> most.getValue() > 1)
                .map(most -> new RequestCounts.Repeated(most.getValue(), most.getKey()))
                .orElse(null);
        boolean timed = active.isPresent() && !leaks(own);
        return new RequestCounts(
                label,
                request.name(),
                least.status,
                least.replyBytes,
                least.statements(),
                least.sum(Exchange::roundTrips),
                least.sum(Exchange::rowsRead),
                least.sum(Exchange::rowsWritten),
                first.toMillis(),
                leaks(own),
                repeated,
                1,
                timed ? TimeUnit.NANOSECONDS.toMillis(briefest.heldNanos) : null,
                timed
                        ? TimeUnit.NANOSECONDS.toMillis(
                                Math.max(0, briefest.heldNanos - briefest.sum(Exchange::waitedNanos)))
                        : null);
    }
}
