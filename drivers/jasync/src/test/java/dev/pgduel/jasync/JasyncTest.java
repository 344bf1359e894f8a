package dev.pgduel.jasync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.api.Client;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Echo;
import dev.pgduel.tck.DriverKit;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class JasyncTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new JasyncDriver();
    }

    @Override
    protected int shippedPool() {
        return 1;
    }

    @Override
    protected String sharedThreads() {
        return "DefaultDispatcher-worker.*|pool-\\d+-thread-1|globalEventExecutor.*";
    }

    @Test
    void startsNoThreadForACall() {
        try (Client client = driver().open(database(), options())) {
            long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
            for (int call = 0; call < 500; call++) {
                client.call(Echo.query("x"));
            }
            assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
                    .isLessThan(50);
        }
    }

    @Test
    void runsTransactionsWithOptionsBatchesAndPauses() {
        assertSteppedTransactions();
    }
}
