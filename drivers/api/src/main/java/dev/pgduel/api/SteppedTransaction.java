package dev.pgduel.api;

import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A transaction that tells its driver what to do, step by step. It may choose each statement from earlier replies, have
 * options, batches and pauses, and may roll back. One object serves one call. Its methods may be called on an event
 * loop, and must not block. If one throws a {@link DatabaseException}, the transaction is rolled back and the call fails with that.
 */
public interface SteppedTransaction {
    Mode mode();

    /** Returns the next step. It is called once the previous step has ended. */
    Step next();

    /** Takes the reply to each query that is sent, in order. */
    void took(Rows reply);

    /** The reply that the call ends with. */
    Rows reply();

    /** The options of a BEGIN. */
    record Mode(Isolation isolation, boolean readOnly) implements Serializable {
        public static final Mode DEFAULT = new Mode(Isolation.DEFAULT, false);
    }

    /** An isolation level, or that of the session. */
    enum Isolation {
        DEFAULT,
        READ_UNCOMMITTED,
        READ_COMMITTED,
        REPEATABLE_READ,
        SERIALIZABLE;

        /** Its name in SQL. */
        public String sql() {
            return name().replace('_', ' ');
        }
    }

    /** One thing to do on the transaction's connection. */
    sealed interface Step {}

    /** Statements and batches. A library that can pipeline sends them all without waiting for a reply. */
    record Send(List<? extends Query> queries) implements Step {}

    /** A wait, which holds the connection. */
    record Pause(Duration length) implements Step {
        /** Waits on this thread. */
        public void await() {
            long end = System.nanoTime() + length.toNanos();
            for (long left = length.toNanos();
                    left > 0 && !Thread.currentThread().isInterrupted();
                    left = end - System.nanoTime()) {
                LockSupport.parkNanos(left);
            }
        }

        /** Waits on the JDK's one timer, which is the same for every async driver. */
        public CompletionStage<Pause> elapsed() {
            return new CompletableFuture<Pause>().completeOnTimeout(this, length.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    /** The last step. */
    enum End implements Step {
        COMMIT,
        ROLLBACK
    }

    /** The steps of a query that is to be one transaction. Each statement waits for the reply to the one before. */
    static SteppedTransaction of(Query query) {
        List<? extends Query> queries =
                query instanceof Query.Transaction transaction ? transaction.statements() : List.of(query);
        Step[] steps = new Step[queries.size() + 1];
        Arrays.setAll(steps, i -> i < queries.size() ? new Send(List.of(queries.get(i))) : End.COMMIT);
        return of(Mode.DEFAULT, steps);
    }

    /** Steps that are known beforehand, of which the last is an {@link End}. The reply is that of the last query. */
    static SteppedTransaction of(Mode mode, Step... steps) {
        return new SteppedTransaction() {
            private int taken;
            private Rows latest = new Rows(0, List.of());

            @Override
            public Mode mode() {
                return mode;
            }

            @Override
            public Step next() {
                return steps[taken++];
            }

            @Override
            public void took(Rows reply) {
                latest = reply;
            }

            @Override
            public Rows reply() {
                return latest;
            }
        };
    }
}
