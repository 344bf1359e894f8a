package dev.pgduel.api;

import java.util.concurrent.CompletableFuture;

/** Receives the outcome of one async call. */
public interface Callback {
    void succeeded(Rows rows);

    void failed(DatabaseException failure);

    /** A callback that passes the outcome on to a future. */
    static Callback completing(CompletableFuture<Rows> future) {
        return new Callback() {
            @Override
            public void succeeded(Rows rows) {
                future.complete(rows);
            }

            @Override
            public void failed(DatabaseException failure) {
                future.completeExceptionally(failure);
            }
        };
    }
}
