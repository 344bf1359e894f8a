package dev.pgduel.harness.workload;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import java.util.List;
import java.util.function.BiConsumer;

/** The source of the calls that are sent to the server. */
@FunctionalInterface
public interface Workload {
    /** The calls of one caller out of many. No two callers send the same value where the workload has a choice. */
    Calls calls(int caller);

    /** Adapts the workload to the client that its calls will go to. Call it before the first. */
    default void suit(Client client) {}

    /** Passes every reply that may hold rows to a listener, with its SQL. That slows the calls, so they must not be timed. */
    default void tellOfReplies(BiConsumer<String, Rows> told) {}

    /** Whether it has a {@code BEGIN READ ONLY}. */
    default boolean beginsReadOnly() {
        return false;
    }

    /** Returns each script's counts so far, over all callers. */
    default List<ScriptCounts> counts() {
        return List.of();
    }

    /** A series of calls with one in flight at a time, so it needs no lock. */
    interface Calls {
        /** The {@link #script()} of a workload that is not made of the user's scripts. */
        int NO_SCRIPT = -1;

        /** Whether there is another call to make. It is asked once before each. */
        default boolean hasNext() {
            return true;
        }

        /** Makes the next call the one at this place of a schedule, which is the same for every contender and caller. */
        default void moveTo(long scheduleSeed, long place) {}

        /** Makes the next call on this thread, and returns its last reply. */
        Rows call(Client.Blocking client);

        /** Starts the next call. The callback gets its last reply. */
        void start(Client.Async client, Callback callback);

        /** The latest call failed. */
        default void failed(DatabaseException failure) {}

        /** Whether this is a right reply to the latest call. */
        boolean accepts(Rows rows);

        /** Whether the latest call is slow on purpose, so that the others' latency can be kept apart. */
        default boolean isSlow() {
            return false;
        }

        /** Which of the user's scripts the latest call ran, counted from 0. */
        default int script() {
            return NO_SCRIPT;
        }
    }

    /** Calls that are one query each. */
    interface Queries extends Calls {
        Query next();

        /** The failure of the latest query, as it may be printed and stored. */
        default DatabaseException reported(DatabaseException failure) {
            return failure;
        }

        @Override
        default Rows call(Client.Blocking client) {
            return client.execute(next());
        }

        @Override
        default void start(Client.Async client, Callback callback) {
            client.execute(next(), callback);
        }
    }
}
