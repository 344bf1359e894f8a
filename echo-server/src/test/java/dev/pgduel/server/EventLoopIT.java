package dev.pgduel.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.testbed.PrivateServer;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.blockhound.BlockHound;
import reactor.netty.http.HttpResources;

class EventLoopIT {
    private static final Queue<String> BLOCKED = new ConcurrentLinkedQueue<>();

    @BeforeAll
    static void watchTheEventLoops() {
        BlockHound.install(builder -> builder.nonBlockingThreadPredicate(
                        others -> others.or(thread -> thread.getName().startsWith("vert.x-eventloop")))
                .blockingMethodCallback(
                        method -> BLOCKED.add(method + " in " + Arrays.toString(new Throwable().getStackTrace()))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pgjdbc", "r2dbc", "vertx"})
    @Tag("slow")
    void nothingBlocksAnEventLoop(String contender) throws Exception {
        try (PrivateServer postgres = PrivateServer.start();
                RunningServer server = new RunningServer(contender, postgres.database())) {
            // The first requests load classes and open connections, which reads files wherever it happens.
            load(server);
            BLOCKED.clear();
            load(server);
            assertThat(BLOCKED).isEmpty();

            HttpResources.get()
                    .onServer(true)
                    .submit(() -> LockSupport.parkNanos(1))
                    .get();
            assertThat(BLOCKED)
                    .as("the watch sees a block that is planted on the server's own loop")
                    .isNotEmpty();
        }
    }

    private static void load(RunningServer server) {
        for (int wave = 0; wave < 10; wave++) {
            assertThat(IntStream.range(0, 30)
                            .mapToObj(i -> server.send("/v" + i, "*/*"))
                            .toList())
                    .allMatch(reply -> reply.join().statusCode() == 200);
        }
    }
}
