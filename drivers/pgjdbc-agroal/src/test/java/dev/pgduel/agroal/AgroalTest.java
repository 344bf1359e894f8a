package dev.pgduel.agroal;

import dev.pgduel.api.Driver;
import dev.pgduel.tck.DriverKit;
import org.junit.jupiter.api.Test;

class AgroalTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new AgroalDriver();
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
    void runsTransactionsWithOptionsBatchesAndPauses() {
        assertSteppedTransactions();
    }

    @Test
    void bindsAndReadsEveryType() {
        assertEveryType();
    }
}
