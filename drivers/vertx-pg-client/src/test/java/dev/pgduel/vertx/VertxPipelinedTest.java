package dev.pgduel.vertx;

import dev.pgduel.api.Options;

class VertxPipelinedTest extends VertxTest {
    @Override
    protected Options options() {
        return super.options().with("pipelined", "true");
    }
}
