package dev.pgduel.harness.workload;

import dev.pgduel.api.Echo;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import java.util.Arrays;

/** The echo, with a value of its own in every call. */
public final class EchoWorkload implements Workload {
    /** The step between one caller's values. Up to this many callers never send the same value. */
    private static final int STRIDE = 1 << 14;

    /** Every value has as many digits as this. */
    private static final long FIRST = 100_000_000_000L;

    @Override
    public Queries calls(int caller) {
        return new Queries() {
            // One statement is refilled, so that a call allocates its value and nothing else.
            private final String[] value = {""};
            private final Query query = new Query.Statement(Echo.SQL, Arrays.asList(value));
            private long number = FIRST + caller;

            @Override
            public void moveTo(long scheduleSeed, long place) {
                number = FIRST + Math.floorMod(scheduleSeed, FIRST) + place;
            }

            @Override
            public Query next() {
                number += STRIDE;
                value[0] = Long.toString(number);
                return query;
            }

            @Override
            public boolean accepts(Rows rows) {
                return rows.count() == 1 && value[0].equals(rows.values().get(0));
            }
        };
    }
}
