package dev.pgduel.jmh.load;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import java.util.concurrent.ConcurrentHashMap;
import dev.pgduel.api.DatabaseException;
import java.time.Duration;
import dev.pgduel.api.Echo;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import java.util.Set;
import dev.pgduel.api.Setup;
import org.junit.jupiter.api.Timeout;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.provider.ValueSource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
@Timeout(60)
class LoadLoopTest {
    private static final Duration WINDOW = Duration.ofMillis(200);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sendsADifferentValueInEveryCall(boolean async) throws InterruptedException {
        Set<Object> seen = ConcurrentHashMap.newKeySet();
        try (LoadLoop loop = new LoadLoop(client(async, value -> seen.add(value) ? value : "again"), new Echo())) {
            Tally tally = turn(loop, 4);
            assertThat(loop.answered()).isEqualTo(seen.size());
            assertThat(tally.latencyMicros().getTotalCount()).isPositive().isLessThan(seen.size());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWrongReplyFailsTheTurn(boolean async) {
        AtomicInteger calls = new AtomicInteger();
        try (LoadLoop loop = new LoadLoop(client(async, value -> calls.incrementAndGet() == 9 ? "other" : value), new Echo())) {
            assertThatThrownBy(() -> turn(loop, 4)).isInstanceOf(LoadException.class).hasMessageContaining("wrong reply");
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
        try (LoadLoop loop = new LoadLoop(failing, new Echo())) {
            Tally tally = turn(loop, 2);
            assertThat(tally.latencyMicros().getTotalCount()).isZero();
            assertThat(tally.errors()).isEqualTo(Map.of("57014", calls.get()));
        }
    }

    private static Tally turn(LoadLoop loop, int threads) throws InterruptedException {
        loop.rampUp(threads);
        loop.count(WINDOW);
        return loop.drain();
    }

    /** An async one answers inside the call, which a careless loop would turn into endless recursion. */
    private static Client client(boolean async, UnaryOperator<Object> server) {
        Client.Blocking blocking = new Client.Blocking() {
            @Override
            public Rows execute(Query query) {
                return new Rows(1, List.of(server.apply(((Query.Statement) query).values().get(0))));
            }

            @Override
            public Setup setup() {
                return new Setup(1, false, Map.of());
            }

            @Override
            public void close() {}
        };
        return !async ? blocking : new Client.Async() {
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
}
