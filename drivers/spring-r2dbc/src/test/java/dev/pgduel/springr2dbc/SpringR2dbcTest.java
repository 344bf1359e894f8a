package dev.pgduel.springr2dbc;

import dev.pgduel.api.Driver;
import dev.pgduel.tck.DriverKit;
import org.junit.jupiter.api.Test;

class SpringR2dbcTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new SpringR2dbcDriver();
    }

    @Override
    protected int shippedPool() {
        return 10;
    }

    @Override
    protected String sharedThreads() {
        return "(parallel|single|boundedElastic-evictor)-\\d+";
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
