package dev.pgduel.r2dbc.pool;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.api.adapter.Lifecycle;
import dev.pgduel.api.adapter.Watchdog;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.R2dbcException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import reactor.core.publisher.Mono;
import reactor.netty.resources.LoopResources;

/** Gives calls their deadline, and stays on the event loop that the reply arrives on. */
public final class R2dbcClient implements Client.Async {
    private final ConnectionPool connections;
    private final Queries queries;
    private final LoopResources loops;
    private final Watchdog watchdog;
    private final Setup setup;

    R2dbcClient(ConnectionPool connections, Queries queries, LoopResources loops, Watchdog watchdog, Setup setup) {
        this.queries = queries;
        this.connections = connections;
        this.loops = loops;
        this.watchdog = watchdog;
        this.setup = setup;
    }

    /** A first call would fill the pool in the background, and log stack traces if the client closed meanwhile. */
    void fillPool(Database database, Duration deadline) {
        try {
            // The cache keeps a late fill going: a cancelled one never gives the pool its permits back.
            connections.warmup().cache().timeout(deadline, Mono.empty()).block();
        } catch (RuntimeException e) {
            close();
            throw failure(e).onOpening(database);
        }
    }

    public ConnectionPool pool() {
        return connections;
    }

    @Override
    public void execute(Query query, Callback callback) {
        if (query instanceof Query.Statement statement) {
            send(queries.run(statement), callback);
        } else {
            play(SteppedTransaction.of(query), callback);
        }
    }

    @Override
    public boolean playsSteps() {
        return true;
    }

    @Override
    public Object bindable(Object value) {
        return R2dbcValues.bindable(value);
    }

    @Override
    public Object portable(Object decoded, boolean isJson) {
        return R2dbcValues.portable(decoded);
    }

    @Override
    public void play(SteppedTransaction transaction, Callback callback) {
        send(queries.run(transaction), callback);
    }

    private void send(Mono<Rows> reply, Callback callback) {
        Callback call = watchdog.watch(callback);
        if (call != null) {
            reply.subscribe(call::succeeded, e -> call.failed(failure(e)));
        }
    }

    private static DatabaseException failure(Throwable e) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof DatabaseException own) {
                return own;
            }
            if (cause instanceof R2dbcException refusal && refusal.getSqlState() != null) {
                return DatabaseException.of(refusal.getSqlState(), refusal);
            }
        }
        return DatabaseException.of(null, requireNonNullElse(e.getCause(), e));
    }

    @Override
    public Optional<Executor> eventLoops() {
        return Optional.of(loops.onClient(LoopResources.DEFAULT_NATIVE));
    }

    @Override
    public Setup setup() {
        return setup;
    }

    @Override
    public void close() {
        watchdog.close();
        Lifecycle.awaitClosing(connections.disposeLater().toFuture());
        Lifecycle.awaitClosing(
                loops.disposeLater(Duration.ZERO, Lifecycle.CLOSE_STEP).toFuture());
    }
}
