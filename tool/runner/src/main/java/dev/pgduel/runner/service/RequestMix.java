package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.http.HttpCaller;
import dev.pgduel.runner.http.HttpFailure;
import dev.pgduel.runner.http.RequestSource;
import dev.pgduel.workload.requests.Request;
import dev.pgduel.workload.requests.RequestFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.jspecify.annotations.Nullable;

/** Sends one service the user's requests, each chosen by its weight, and counts the statuses of the replies. */
final class RequestMix implements RequestSource {

    private final List<Request> requests;
    private final Map<List<String>, Generator> params;
    private final HttpCaller caller;
    private final long seed;
    private final boolean sharesDatabase;
    private final int totalWeight;
    private final List<Map<Integer, Long>> statuses;
    private final Semaphore inFlight;

    /** Where the contenders share a database, each draws its own values for a request that may write, since those may be keys. */
    RequestMix(
            List<Request> requests,
            Map<List<String>, Generator> params,
            HttpCaller caller,
            long seed,
            boolean sharesDatabase) {
        this.requests = requests;
        this.params = params;
        this.caller = caller;
        this.seed = seed;
        this.sharesDatabase = sharesDatabase;
        this.totalWeight = requests.stream().mapToInt(Request::weight).sum();
        this.statuses = Stream.<Map<Integer, Long>>generate(ConcurrentHashMap::new)
                .limit(requests.size())
                .toList();
        this.inFlight = new Semaphore(Integer.MAX_VALUE, true);
    }

    /** Limits the number of requests in flight. Call it between turns. */
    void limit(int most) {
        inFlight.drainPermits();
        inFlight.release(most);
    }

    /** Sends one request with new values, and returns the status of its reply. */
    int send(Request template, SplittableRandom random) {
        Map<String, String> values = new HashMap<>();
        params.forEach((names, generator) -> {
            List<@Nullable Object> drawn = new ArrayList<>();
            generator.addTo(drawn, random);
            IntStream.range(0, names.size()).forEach(i -> values.put(names.get(i), Objects.toString(drawn.get(i), "")));
        });
        Request request = template.filled(
                name -> RequestFile.RANDOM_UUIDS.contains(name) ? uuid(random) : values.getOrDefault(name, ""));
        ClassicHttpRequest sent = caller.request(request.method(), request.target());
        request.headers().forEach(header -> sent.addHeader(header.getKey(), header.getValue()));
        if (!request.body().isEmpty() || !request.isSafe()) {
            sent.setEntity(new ByteArrayEntity(request.body().getBytes(UTF_8), null));
        }
        return caller.send(sent, reply -> {
            EntityUtils.consume(reply.getEntity());
            return reply.getCode();
        });
    }

    private static String uuid(SplittableRandom random) {
        List<@Nullable Object> drawn = new ArrayList<>();
        new Generator.Uuids().addTo(drawn, random);
        return String.valueOf(drawn.get(0));
    }

    @Override
    public List<String> names() {
        return requests.stream().map(Request::name).toList();
    }

    /** Adds the statuses since the last turn to one that has just ended. */
    Turn withStatuses(Turn turn) {
        List<Turn.Operation> operations = new ArrayList<>();
        for (Turn.Operation each : requireNonNull(turn.operations())) {
            Map<Integer, Long> seen = statuses.get(operations.size());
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
            SplittableRandom random = Objects.requireNonNullElse(scheduled, own);
            chosen = 0;
            for (int left = random.nextInt(totalWeight);
                    left >= requests.get(chosen).weight();
                    chosen++) {
                left -= requests.get(chosen).weight();
            }
            Request request = requests.get(chosen);
            int status;
            inFlight.acquireUninterruptibly();
            try {
                status = RequestMix.this.send(request, sharesDatabase && !request.isSafe() ? own : random);
            } finally {
                inFlight.release();
            }
            statuses.get(chosen).merge(status, 1L, Long::sum);
            if (status >= 400) {
                throw new HttpFailure("status " + status, "");
            }
            return true;
        }

        @Override
        public int kind() {
            return chosen;
        }
    }
}
