package dev.pgduel.vertx;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.SqlClient;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One verticle for each event loop, each with connections of its own. */
final class EventLoops implements Executor {
    private final Loop[] loops;
    private final AtomicInteger turn = new AtomicInteger();

    /** Only {@code client} may pipeline, and only {@code pool} lends a connection for a transaction. */
    record Loop(Context context, SqlClient client, Pool pool) {}

    EventLoops(List<Loop> loops) {
        this.loops = loops.toArray(Loop[]::new);
    }

    /** The loop that the caller is on, or null if it is on none of them. */
    @Nullable
    Loop current() {
        Context context = Vertx.currentContext();
        for (Loop loop : loops) {
            if (loop.context.equals(context)) {
                return loop;
            }
        }
        return null;
    }

    /** Calls from other threads go to each loop in turn, as a server's connections do. */
    Loop next() {
        return loops[Math.floorMod(turn.getAndIncrement(), loops.length)];
    }

    @Override
    public void execute(Runnable task) {
        next().context.runOnContext(ignored -> task.run());
    }

    Future<?> close() {
        return Future.join(Arrays.stream(loops)
                .flatMap(loop -> Stream.of(loop.client.close(), loop.pool.close()))
                .toList());
    }
}
