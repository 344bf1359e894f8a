package dev.pgduel.api;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * A transaction whose later statements depend on the replies to earlier ones, such as one that uses an id that it has
 * just inserted. One object serves one call. Its methods may be called on an event loop, and must not block.
 */
public interface InteractiveTransaction {
    /** The statement that the transaction starts with. */
    Query.Statement first();

    /**
     * Takes the reply to the latest statement, and gives the next one, or null to commit. If it throws a
     * {@link DatabaseException}, the transaction is rolled back and the call fails with that.
     */
    Query.@Nullable Statement after(Rows reply);

    /** A transaction whose statements are known beforehand, so that an adapter can run both kinds in one way. */
    static InteractiveTransaction of(Query.Transaction transaction) {
        Iterator<Query.Statement> left = transaction.statements().iterator();
        return new InteractiveTransaction() {
            @Override
            public Query.Statement first() {
                return left.next();
            }

            @Override
            public Query.@Nullable Statement after(Rows reply) {
                return left.hasNext() ? left.next() : null;
            }
        };
    }
}
