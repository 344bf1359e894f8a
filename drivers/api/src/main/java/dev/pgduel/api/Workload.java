package dev.pgduel.api;

/** What is asked of the server, call after call. */
@FunctionalInterface
public interface Workload {
    /** The calls of one lane out of many. No two lanes send the same value where the workload has a choice. */
    Calls calls(int lane);

    /** A series of calls with one in flight at a time, so it needs no lock. */
    interface Calls {
        Query next();

        /** Whether this is a right reply to the latest {@link #next()}. */
        boolean accepts(Rows rows);

        /** Whether the latest {@link #next()} is slow on purpose, so that the others' latency can be kept apart. */
        default boolean isSlow() {
            return false;
        }
    }
}
