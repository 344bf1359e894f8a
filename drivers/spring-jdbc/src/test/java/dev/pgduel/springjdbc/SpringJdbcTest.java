package dev.pgduel.springjdbc;

import dev.pgduel.api.Driver;
import dev.pgduel.tck.DriverKit;
import org.junit.jupiter.api.Test;

class SpringJdbcTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new SpringJdbcDriver();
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
