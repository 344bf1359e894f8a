package dev.pgduel.harness.workload;

import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import java.time.Duration;

/** The echo, with one call in a hundred made slow. */
final class MixedWorkload implements Workload {
    static final Duration SLOW_CALL = Duration.ofMillis(100);

    private static final int ONE_SLOW_IN = 100;
    private static final Sql SLEEPY = Sql.parse("select $1 as t from pg_sleep(" + SLOW_CALL.toMillis() / 1e3 + ")");

    private final long seed;

    MixedWorkload(long seed) {
        this.seed = seed;
    }

    @Override
    public Queries calls(int caller) {
        return new Queries() {
            private final Queries echo = new EchoWorkload().calls(caller);

            // Exactly every hundredth call, from a random start: left to chance, their number would drown the result.
            private int untilSlow = Seeds.random(seed, caller).nextInt(ONE_SLOW_IN);

            @Override
            public void moveTo(long scheduleSeed, long place) {
                echo.moveTo(scheduleSeed, place);
                untilSlow = Math.floorMod(scheduleSeed - place, ONE_SLOW_IN);
            }

            @Override
            public Query next() {
                Query.Statement fast = (Query.Statement) echo.next();
                untilSlow = Math.floorMod(untilSlow - 1, ONE_SLOW_IN);
                return isSlow() ? new Query.Statement(SLEEPY, fast.values()) : fast;
            }

            @Override
            public boolean accepts(Rows rows) {
                return echo.accepts(rows);
            }

            @Override
            public boolean isSlow() {
                return untilSlow == 0;
            }
        };
    }
}
