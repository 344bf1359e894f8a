package dev.pgduel.pgjdbc;

import dev.pgduel.api.Driver;
import dev.pgduel.tck.DriverKit;

class PgjdbcTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new PgjdbcDriver();
    }

    @Override
    protected String poolOption() {
        return "maximumPoolSize";
    }

    @Override
    protected int shippedPool() {
        return 10;
    }

    @Override
    protected String sharedThreads() {
        return "PostgreSQL-JDBC-Cleaner";
    }
}
