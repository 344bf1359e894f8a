package dev.pgduel.runner.http;

import dev.pgduel.harness.workload.Workload;
import java.util.List;

/** The requests that {@link HttpLoad} sends to one server. */
public interface RequestSource {
    /** Returns the requests of one caller out of many. */
    Sender sender(int caller);

    /** The names of the kinds of request, each of which gets figures of its own. */
    default List<String> names() {
        return List.of();
    }

    /** Sends one request at a time. */
    interface Sender {
        /** Makes the next request the one at this place of a schedule, which is the same for every contender. */
        void moveTo(long scheduleSeed, long place);

        /**
         * Sends the next request, and returns false if its reply is wrong, which ends the run.
         *
         * @throws HttpFailure if the request failed, which is only counted
         */
        boolean send();

        /** The index of the latest request among the {@link RequestSource#names}. */
        default int kind() {
            return Workload.Calls.NO_SCRIPT;
        }
    }
}
