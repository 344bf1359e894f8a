package dev.pgduel.r2dbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pgduel.api.Client;
import dev.pgduel.api.Driver;
import dev.pgduel.tck.DriverKit;
import dev.pgduel.testbed.proxy.WireProxy;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

class R2dbcTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new R2dbcDriver();
    }

    @Override
    protected int shippedPool() {
        return 10;
    }

    @Override
    protected String sharedThreads() {
        return "(parallel|single|boundedElastic-evictor)-\\d+"; // Reactor's global schedulers
    }

    @Test
    void aFailedLoginLogsNothing() {
        ByteArrayOutputStream logged = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(logged, new SimpleFormatter());
        Logger.getLogger("").addHandler(handler);
        try {
            assertThatThrownBy(() -> driver().open(database().withName("nowhere"), options()))
                    .hasMessageContaining("no database");
            await().during(Duration.ofMillis(500)).untilAsserted(() -> {
                handler.flush();
                assertThat(logged.toString(UTF_8)).isEmpty();
            });
        } finally {
            Logger.getLogger("").removeHandler(handler);
        }
    }

    @Test
    void opensWhenFillingThePoolOutlastsTheDeadline() {
        try (WireProxy proxy = new WireProxy(database())) {
            proxy.stall();
            CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(proxy::resume);
            try (Client client = driver().open(proxy.database(), options().withDeadline(Duration.ofSeconds(1)))) {
                assertThat(client.echo("late"))
                        .succeedsWithin(Duration.ofSeconds(10))
                        .isEqualTo("late");
            }
        }
    }

    @Test
    void hasABareLoop() {
        assertBareLoop();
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
