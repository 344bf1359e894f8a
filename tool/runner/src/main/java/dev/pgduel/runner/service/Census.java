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
 * <p>A request may itself run the statements of a background job. One reply that came without any of them rules that out.
 * If none does, their number is reported as doubtful, and a gate cannot pass a rise in it.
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

    /** How long a request is repeated while it is in doubt. Cold code can look like an idle connection, and a job can overlap a play. */
    private static final Duration SECOND_LOOK = Duration.ofSeconds(2);

    private record Play(
            int status,
            long replyBytes,
            List<Exchange> exchanges,
            long doubtful,
            long heldNanos,
            int mostHeld,
            boolean kept) {
        long sum(ToLongFunction<Exchange> figure) {
            return exchanges.stream().mapToLong(figure).sum();
        }

        long heldMillis() {
            return TimeUnit.NANOSECONDS.toMillis(heldNanos);
        }

        long idleMillis() {
            return TimeUnit.NANOSECONDS.toMillis(Math.max(0, heldNanos - sum(Exchange::waitedNanos)));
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
        Map<List<Request>, Integer> draws = new HashMap<>();
        for (List<Request> chain : chains.all()) {
            for (int play = 0; play < PLAYS && !hasLeak(); play++) {
                draws.put(chain, play(chain, opening, draws.getOrDefault(chain, 0)));
            }
        }
        // The counts are settled first, since the number of further plays differs between contenders.
        Map<Request, Play> counted = new HashMap<>();
        plays.keySet().forEach(request -> counted.put(request, fewestStatements(request)));
        for (List<Request> chain : chains.all()) {
            long end = System.nanoTime() + SECOND_LOOK.toNanos();
            while (!hasLeak() && chain.stream().anyMatch(this::isInDoubt) && System.nanoTime() - end < 0) {
                draws.put(chain, play(chain, opening, draws.getOrDefault(chain, 0)));
            }
        }
        Map<Request, RequestCounts> counts = new LinkedHashMap<>();
        chains.loaded().stream()
                .filter(counted::containsKey)
                .forEach(request -> counts.put(
                        request,
                        counts(
                                label,
                                request,
                                requireNonNull(counted.get(request)),
                                opening.times().getOrDefault(request, Duration.ZERO))));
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

    private boolean isInDoubt(Request request) {
        return plays.containsKey(request)
                && (doubtful(request) > 0
                        || RequestCounts.isLongIdle(
                                typical(request).heldMillis(), typical(request).idleMillis()));
    }

    private long doubtful(Request request) {
        return least(request, Comparator.comparingLong(Play::doubtful)).doubtful;
    }

    /** Returns the draw for the next play. A write may need new values each time. A read keeps its values, unless they name no row. */
    private int play(List<Request> chain, FirstRequests.Play opening, int draw) {
        boolean served = isServed(chain, opening, draw);
        return (!served && draw < DRAWS) || !chain.stream().allMatch(Request::isSafe) ? draw + 1 : draw;
    }

    private boolean isServed(List<Request> chain, FirstRequests.Play opening, int draw) {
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
            long doubtful = tap.endedExchanges().stream()
                    .filter(this::isBackground)
                    .mapToLong(exchange -> exchange.statements().size())
                    .sum();
            boolean kept = !settle(before);
            List<Exchange> own = tap.takeExchanges().stream()
                    .filter(exchange -> !isBackground(exchange))
                    .toList();
            return new Play(reply.status(), reply.bytes(), own, doubtful, held.heldNanos(), held.most(), kept);
        } catch (HttpFailure e) {
            throw new RunException(
                    service.process()
                            .failure("gave no reply to " + request.name() + " when that was sent alone ("
                                    + e.getMessage() + ")"),
                    e);
        }
    }

    private boolean isBackground(Exchange exchange) {
        return !exchange.statements().isEmpty() && background.containsAll(exchange.statements());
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

    private Play fewestStatements(Request request) {
        return least(
                request,
                Comparator.comparingLong(Play::statements).thenComparingLong(play -> play.sum(Exchange::roundTrips)));
    }

    /** The play with the median time among the latest, which are the warmest. */
    private Play typical(Request request) {
        List<Play> own = requireNonNull(plays.get(request));
        List<Play> latest = own.stream()
                .skip(Math.max(0, own.size() - PLAYS))
                .sorted(servedFirst(request).thenComparingLong(Play::heldNanos))
                .toList();
        return latest.get((latest.size() - 1) / 2);
    }

    private Play least(Request request, Comparator<Play> order) {
        return Collections.min(
                requireNonNull(plays.get(request)), servedFirst(request).thenComparing(order));
    }

    /** A play that got the expected status goes before any that did not. */
    private static Comparator<Play> servedFirst(Request request) {
        return Comparator.comparing(play -> !request.accepts(play.status));
    }

    private RequestCounts counts(String label, Request request, Play least, Duration first) {
        List<Play> own = requireNonNull(plays.get(request));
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
                doubtful(request),
                1,
                timed ? typical(request).heldMillis() : null,
                timed ? typical(request).idleMillis() : null);
    }
}
