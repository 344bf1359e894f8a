package dev.pgduel.harness.load;

import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.harness.workload.EchoWorkload;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.WorkloadSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
@Timeout(60)
class ClosedLoopTest {
    private static final Duration WINDOW = Duration.ofMillis(200);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sendsADifferentValueInEveryCall(boolean async) throws InterruptedException {
        Set<Object> seen = ConcurrentHashMap.newKeySet();
        try (ClosedLoop loop =
                new ClosedLoop(client(async, value -> seen.add(value) ? value : "again"), new EchoWorkload())) {
            Tally tally = turn(loop, 4);
            assertThat(loop.answered()).isEqualTo(seen.size());
            assertThat(tally.latencyMicros().getTotalCount()).isPositive().isLessThan(seen.size());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWrongReplyFailsTheTurn(boolean async) {
        AtomicInteger calls = new AtomicInteger();
        try (ClosedLoop loop = new ClosedLoop(
                client(async, value -> calls.incrementAndGet() == 9 ? "other" : value), new EchoWorkload())) {
            assertThatThrownBy(() -> turn(loop, 4))
                    .isInstanceOf(LoadException.class)
                    .hasMessageContaining("wrong reply");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void errorsAreCountedByCauseAndNeverAsCalls(boolean async) throws InterruptedException {
        AtomicLong calls = new AtomicLong();
        Client failing = client(async, value -> {
            calls.incrementAndGet();
            throw new DatabaseException("57014", "cancelled", null);
        });
        try (ClosedLoop loop = new ClosedLoop(failing, new EchoWorkload())) {
            Tally tally = turn(loop, 2);
            assertThat(tally.latencyMicros().getTotalCount()).isZero();
            assertThat(tally.errors()).isEqualTo(Map.of("57014 (cancelled)", calls.get()));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStallOfHalfASecondShowsInTheP99OfAFixedRate(boolean async) throws InterruptedException {
        AtomicInteger calls = new AtomicInteger();
        Client stalling = client(async, value -> {
            if (calls.incrementAndGet() == 2_000) {
                new CompletableFuture<Boolean>()
                        .completeOnTimeout(true, 500, TimeUnit.MILLISECONDS)
                        .join();
            }
            return value;
        });
        try (OpenLoop loop = new OpenLoop(stalling, new EchoWorkload())) {
            Histogram latency =
                    loop.play(1, 1_000, Duration.ZERO, Duration.ofSeconds(5), 1).latencyMicros();
            // A tenth of the calls were due in the stall, and the worst tenth of those waited over 450 ms.
            assertThat(latency.getTotalCount()).isCloseTo(5_000, withinPercentage(10));
            assertThat(latency.getValueAtPercentile(99)).isGreaterThan(400_000);
        }
    }

    private static Tally turn(ClosedLoop loop, int threads) throws InterruptedException {
        loop.rampUp(threads, Duration.ofMillis(30));
        loop.count(WINDOW);
        return loop.drain();
    }

    /** An async one answers inside the call, which a careless loop would turn into endless recursion. */
    private static Client client(boolean async, UnaryOperator<Object> server) {
        Client.Blocking blocking = new Client.Blocking() {
            @Override
            public Rows execute(Query query) {
                return new Rows(
                        1,
                        List.of(server.apply(((Query.Statement) query).values().get(0))));
            }

            @Override
            public Setup setup() {
                return new Setup(1, false, Map.of());
            }

            @Override
            public void close() {}
        };
        return !async
                ? blocking
                : new Client.Async() {
                    @Override
                    public void execute(Query query, Callback callback) {
                        try {
                            callback.succeeded(blocking.execute(query));
                        } catch (DatabaseException e) {
                            callback.failed(e);
                        }
                    }

                    @Override
                    public Setup setup() {
                        return blocking.setup();
                    }

                    @Override
                    public void close() {}
                };
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTrickleIsOneCallAndAShortTurnLeavesNoLatencyToTheNext(boolean async) throws InterruptedException {
        try (ClosedLoop loop = new ClosedLoop(client(async, value -> value), new EchoWorkload())) {
            loop.trickle();
            assertThat(loop.answered()).isEqualTo(1);

            loop.rampUp(2, Duration.ofMillis(4));
            loop.count(WINDOW);
            assertThat(loop.drainCounts().calls()).isPositive();
            Tally next = turn(loop, 2);

            assertThat(next.latencyMicros().getTotalCount()).isEqualTo(next.calls());
        }
    }

    @Test
    void theLeastServedCallersShareIsItsCallsOverTheMean() {
        Tally total = new Tally();
        for (long calls : List.of(190L, 10L, 100L)) {
            Tally caller = new Tally();
            caller.calls = calls;
            caller.drainInto(total, false);
        }

        assertThat(total.slowestCallerShare()).isEqualTo(0.1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theBacklogIsBounded(boolean async) throws InterruptedException {
        AtomicInteger calls = new AtomicInteger();
        Client stalling = client(
                async,
                value -> calls.incrementAndGet() > 1
                        ? value
                        : new CompletableFuture<>()
                                .completeOnTimeout(value, 2_600, TimeUnit.MILLISECONDS)
                                .join());
        try (OpenLoop loop = new OpenLoop(stalling, new EchoWorkload())) {
            // All are due within half a second, so all but the first have waited for over 2 s by the end of the stall.
            Tally tally = loop.play(1, 1_000, Duration.ZERO, Duration.ofMillis(500), 1);
            assertThat(calls).hasValue(1);
            assertThat(tally.errors().get("backlog (Dropped after waiting 2s to be sent)"))
                    .isCloseTo(500, withinPercentage(15));
        }
    }

    @Test
    void atARateEveryContenderGetsTheSameCallsOffTheGeneratorsThreadAndKeysOfItsOwn() throws InterruptedException {
        Script read = WorkloadSpec.Scripts.ofStatement(
                        "select $1", List.of(new Generator.Integers(1, 1L << 40)), List.of(ValueType.BIGINT))
                .scripts()
                .get(0);
        Script key = WorkloadSpec.Scripts.ofStatement(
                        "insert into t values ($1)", List.of(new Generator.Uuids()), List.of(ValueType.UUID))
                .scripts()
                .get(0);
        WorkloadSpec mix = new WorkloadSpec.Scripts(List.of(read, key.withWrites(true, true)), Duration.ZERO);
        Thread generator = Thread.currentThread();
        List<Map<Boolean, Set<Object>>> sent = new ArrayList<>();
        for (int contender = 0; contender < 2; contender++) {
            Set<Object> values = ConcurrentHashMap.newKeySet();
            Client client = client(
                    contender == 1,
                    value -> values.add(Thread.currentThread() == generator ? "on the generator" : value));
            try (OpenLoop loop = new OpenLoop(client, mix.build(contender))) {
                loop.play(3 + 20 * contender, 1_000, Duration.ZERO, WINDOW, 42);
            }
            sent.add(values.stream().collect(partitioningBy(UUID.class::isInstance, toSet())));
        }

        assertThat(sent.get(0).get(false))
                .hasSizeGreaterThan(70)
                .isEqualTo(sent.get(1).get(false));
        assertThat(sent.get(0).get(true))
                .hasSameSizeAs(sent.get(1).get(true))
                .isNotEmpty()
                .doesNotContainAnyElementsOf(sent.get(1).get(true));
    }
}
