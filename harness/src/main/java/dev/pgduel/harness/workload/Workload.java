package dev.pgduel.harness.workload;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;

/** What is asked of the server, call after call. */
@FunctionalInterface
public interface Workload {
    /** The calls of one lane out of many. No two lanes send the same value where the workload has a choice. */
    Calls calls(int lane);

    /** A series of calls with one in flight at a time, so it needs no lock. */
    interface Calls {
        /** Whether there is another call to make. It is asked once before each. */
        default boolean hasNext() {
            return true;
        }

        Query next();

        /** The latest {@link #next()} failed. */
        default void failed(DatabaseException failure) {}

        /** Whether this is a right reply to the latest {@link #next()}. */
        boolean accepts(Rows rows);

        /** Whether the latest {@link #next()} is slow on purpose, so that the others' latency can be kept apart. */
        default boolean isSlow() {
            return false;
        }
    }
}
