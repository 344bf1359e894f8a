package dev.pgduel.vertx;

import dev.pgduel.api.Driver;
import dev.pgduel.tck.DriverKit;

class VertxTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new VertxDriver();
    }

    @Override
    protected String poolOption() {
        return "maxSize";
    }

    @Override
    protected int shippedPool() {
        return 4;
    }
}
