package dev.pgduel.pgjdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.api.Client;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Query;
import dev.pgduel.tck.DriverKit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PgjdbcQueuedTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new PgjdbcDriver();
    }

    @Override
    protected Options options() {
        return super.options().with("queued", "true");
    }

    @Override
    protected int shippedPool() {
        return 10;
    }

    @Override
    protected String sharedThreads() {
        return "PostgreSQL-JDBC-Cleaner";
    }

    @Test
    void runsEveryCallOnOneOfAsManyWorkersAsConnections() {
        Set<Thread> workers = ConcurrentHashMap.newKeySet();
        try (Client client = driver().open(database(), options().withPool(3))) {
            Stream.generate(() -> ((Client.Async) client)
                            .submit(Query.Statement.of("select 1 from pg_sleep(0.05)"))
                            .thenRun(() -> workers.add(Thread.currentThread())))
                    .limit(30)
                    .toList()
                    .forEach(call -> call.toCompletableFuture().join());
        }
        workers.remove(Thread.currentThread());

        assertThat(workers).hasSize(3);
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
