package dev.pgduel.pgjdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.Client;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.tck.DriverKit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PgjdbcTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new PgjdbcDriver();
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
    void hasABareLoop() {
        assertBareLoop();
    }

    @Test
    void aSharedConnectionServesEveryCallerFromOneBackend() {
        try (Client client = driver().open(database(), options().with("shared", "true"))) {
            List<CompletableFuture<Rows>> calls = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> client.call(Query.Statement.of("select pg_backend_pid() from pg_sleep(0.01)")),
                            task -> new Thread(task).start()))
                    .limit(8)
                    .toList();
            assertThat(calls.stream().map(CompletableFuture::join).distinct()).hasSize(1);
            assertThat(client.setup().pool()).isEqualTo(1);
            assertThatThrownBy(() -> client.call(new Query.Transaction(List.of(Query.Statement.of("select 1")))))
                    .hasMessageContaining("shared=true");
        }
    }

    @Test
    void itsOwnOptionsJoinTheSessionSettings() {
        try (Client client = driver().open(database().readOnly(), options().with("options", "-cwork_mem=8MB"))) {
            assertThat(client.call(Query.Statement.of(
                                    "select current_setting('work_mem') || current_setting('transaction_read_only')"))
                            .get(0, 0))
                    .isEqualTo("8MBon");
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
