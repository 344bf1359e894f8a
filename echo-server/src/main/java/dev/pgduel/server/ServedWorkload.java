package dev.pgduel.server;

import static java.util.Objects.requireNonNullElseGet;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Rows;
import dev.pgduel.harness.workload.ScriptCounts;
import dev.pgduel.harness.workload.Workload;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes one call of a workload for each request. A caller serves one request at a time, and is then used again. */
final class ServedWorkload {
    /** The body for a wrong reply. No request has this value, so the plan's assertion fails the run. */
    private static final String WRONG_REPLY = "The database's reply was wrong.";

    private final Workload workload;
    private final Queue<Workload.Calls> idle = new ConcurrentLinkedQueue<>();
    private final AtomicInteger callers = new AtomicInteger();

    ServedWorkload(Workload workload) {
        this.workload = workload;
    }

    /** Gives the value back once the call has succeeded. */
    CompletionStage<String> call(Client client, String value) {
        Workload.Calls caller = requireNonNullElseGet(idle.poll(), () -> workload.calls(callers.getAndIncrement()));
        CompletableFuture<Rows> reply = new CompletableFuture<>();
        try {
            if (client instanceof Client.Async async) {
                caller.start(async, Callback.completing(reply));
            } else {
                reply.complete(caller.call((Client.Blocking) client));
            }
        } catch (DatabaseException | BadInputException e) {
            reply.completeExceptionally(e);
        }
        return reply.thenApply(rows -> caller.accepts(rows) ? value : WRONG_REPLY)
                .whenComplete((text, failure) -> idle.add(caller));
    }

    List<ScriptCounts> counts() {
        return workload.counts();
    }
}
