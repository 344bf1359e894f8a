package dev.pgduel.api;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/**
 * An open pool of one driver, safe to share between threads. Every call ends by {@link Options#deadline()}, give or
 * take the wait for a connection. A call that missed its deadline may still run on the server.
 */
public sealed interface Client extends AutoCloseable {
    /** Sends the value through the server and gives what came back. A {@link Blocking} client waits for it first. */
    CompletionStage<String> echo(String value);

    /** The settings that are really in force. */
    Setup setup();

    /** The library's own form of a value, for a caller that sends it many times. A query takes either form. */
    default Object bindable(Object value) {
        return value;
    }

    /**
     * A decoded value in a form that belongs to no library: a {@code byte[]}, an array, or a {@link Value}. Any other is
     * given back as it is. The flag says that its column is JSON, which a library may decode to a plain string or number.
     */
    default Object portable(Object decoded, boolean isJson) {
        return decoded;
    }

    /**
     * True if the client implements {@code play}. pgduel then plays more transactions that way, to see the row count
     * of each statement.
     */
    default boolean playsSteps() {
        return false;
    }

    /** Closes every connection and ends the client's threads, within seconds even if the server has stalled. */
    @Override
    void close();

    /** A client whose calls hold a thread. */
    non-sealed interface Blocking extends Client {
        /** Runs the query on the calling thread, and throws {@link DatabaseException} if it fails. */
        Rows execute(Query query);

        /** Runs the transaction on one connection, and returns its last reply. A driver that cannot do so refuses it. */
        default Rows play(SteppedTransaction transaction) {
            throw noSteppedTransactions();
        }

        /** Whether this contender is to be called from virtual threads. */
        default boolean virtualThreads() {
            return false;
        }

        @Override
        default CompletionStage<String> echo(String value) {
            try {
                return CompletableFuture.completedFuture(Echo.reply(execute(Echo.query(value))));
            } catch (DatabaseException | BadInputException e) {
                return CompletableFuture.failedFuture(e);
            }
        }
    }

    /** A client whose calls hold no thread. */
    non-sealed interface Async extends Client {
        /** Starts the query. The callback is called exactly once, usually on an event loop, and must not block. */
        void execute(Query query, Callback callback);

        /** Starts the transaction on one connection. The callback gets its last reply. A driver that cannot do so refuses it. */
        default void play(SteppedTransaction transaction, Callback callback) {
            throw noSteppedTransactions();
        }

        /** The library's own event loops, on which a server would take its requests and start their calls. */
        default Optional<Executor> eventLoops() {
            return Optional.empty();
        }

        /** Starts the query, for callers that prefer a stage to a callback. */
        default CompletionStage<Rows> submit(Query query) {
            CompletableFuture<Rows> reply = new CompletableFuture<>();
            execute(query, Callback.completing(reply));
            return reply;
        }

        @Override
        default CompletionStage<String> echo(String value) {
            try {
                return submit(Echo.query(value)).thenApply(Echo::reply);
            } catch (BadInputException e) {
                return CompletableFuture.failedFuture(e);
            }
        }
    }

    /** Runs a query on either kind of client and waits for it. For set-up and checks, never for measuring. */
    default Rows call(Query query) {
        return this instanceof Async async ? await(async.submit(query)) : ((Blocking) this).execute(query);
    }

    /** Runs a transaction that has steps on either kind of client, and waits for it. */
    default Rows callSteps(SteppedTransaction transaction) {
        if (this instanceof Async async) {
            CompletableFuture<Rows> reply = new CompletableFuture<>();
            async.play(transaction, Callback.completing(reply));
            return await(reply);
        }
        return ((Blocking) this).play(transaction);
    }

    private static BadInputException noSteppedTransactions() {
        return new BadInputException(
                "This driver cannot run a transaction that has options, a ROLLBACK, a pipeline, \\gset, \\if or \\sleep. Leave it out of this run, or implement Client.play in it.");
    }

    private static Rows await(CompletionStage<Rows> reply) {
        try {
            return reply.toCompletableFuture().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof DatabaseException failure ? failure : e;
        }
    }
}
