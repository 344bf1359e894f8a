package dev.pgduel.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.api.Client;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Echo;
import dev.pgduel.api.Query;
import dev.pgduel.tck.DriverKit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class VertxTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new VertxDriver();
    }

    @Override
    protected int shippedPool() {
        return 4;
    }

    @Test
    void hasABareLoop() {
        assertBareLoop();
    }

    @Test
    void neverWritesIntoTheCallersValues() {
        AtomicInteger writes = new AtomicInteger();
        List<String> values = new ArrayList<>(List.of("x")) {
            @Override
            public String set(int index, String value) {
                writes.incrementAndGet();
                return super.set(index, value);
            }
        };
        try (Client client = driver().open(database(), options())) {
            assertThat(client.call(new Query.Statement(Echo.SQL, values)).get(0, 0))
                    .isEqualTo("x");
        }
        assertThat(writes).hasValue(0);
    }
}
