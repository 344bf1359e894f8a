package dev.pgduel.vertx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Echo;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.tck.DriverKit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class VertxTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new VertxDriver();
    }

    @Override
    protected int shippedPool() {
        return 4;
    }

    @Test
    void hasABareLoop() {
        assertBareLoop();
    }

    @Test
    void neverWritesIntoTheCallersValues() {
        AtomicInteger writes = new AtomicInteger();
        List<String> values = new ArrayList<>(List.of("x")) {
            @Override
            public String set(int index, String value) {
                writes.incrementAndGet();
                return super.set(index, value);
            }
        };
        try (Client client = driver().open(database(), options())) {
            assertThat(client.call(new Query.Statement(Echo.SQL, values)).get(0, 0))
                    .isEqualTo("x");
        }
        assertThat(writes).hasValue(0);
    }

    @Test
    void eachEventLoopHasItsOwnShareOfTheConnections() {
        Map<Thread, Set<Object>> backends = new ConcurrentHashMap<>();
        CountDownLatch answered = new CountDownLatch(30);
        try (Client client = driver().open(database(), options().withPool(5).with("eventLoops", "3"))) {
            Callback noting = new Callback() {
                @Override
                public void succeeded(Rows rows) {
                    backends.computeIfAbsent(Thread.currentThread(), absent -> new HashSet<>())
                            .add(rows.get(0, 0));
                    answered.countDown();
                }

                @Override
                public void failed(DatabaseException failure) {}
            };
            for (int call = 0; call < 30; call++) {
                ((Client.Async) client)
                        .execute(Query.Statement.of("select pg_backend_pid() from pg_sleep(0.1)"), noting);
            }
            await().until(() -> answered.getCount() == 0);

            assertThat(backends.values())
                    .extracting(Set::size)
                    .containsExactlyInAnyOrderElementsOf(
                            client.setup().pipelined() ? List.of(1, 1, 1) : List.of(2, 2, 1));
        }
    }

    @Test
    void runsTransactionsWithOptionsBatchesAndPauses() {
        assertSteppedTransactions();
    }

    @Test
    void bindsAndReadsEveryType() {
        assertEveryType();
    }
}
