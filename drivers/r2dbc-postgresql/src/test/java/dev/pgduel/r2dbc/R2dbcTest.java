package dev.pgduel.r2dbc;

import dev.pgduel.api.Driver;
import dev.pgduel.tck.DriverKit;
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
        return "(parallel|single)-\\d+"; // Reactor's global schedulers
    }

    @Test
    void hasABareLoop() {
        assertBareLoop();
    }
}
