package dev.pgduel.harness.workload;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Rows;
import java.time.Duration;

/** A known slowdown, for checking that a run finds it. */
public final class Handicap {
    /** The contender's option that sets it. */
    public static final String OPTION = "handicap";

    private Handicap() {}

    /** Spins on the calling thread for the given time. */
    public static void burn(Duration time) {
        if (!time.isZero()) {
            long end = System.nanoTime() + time.toNanos();
            while (System.nanoTime() < end) {
                Thread.onSpinWait();
            }
        }
    }

    /** Wraps a workload so that it spins for the given time before each call. */
    public static Workload over(Workload workload, Duration time) {
        return time.isZero()
                ? workload
                : caller -> new Workload.Calls() {
                    private final Workload.Calls calls = workload.calls(caller);

                    @Override
                    public Rows call(Client.Blocking client) {
                        burn(time);
                        return calls.call(client);
                    }

                    @Override
                    public void start(Client.Async client, Callback callback) {
                        burn(time);
                        calls.start(client, callback);
                    }

                    @Override
                    public boolean hasNext() {
                        return calls.hasNext();
                    }

                    @Override
                    public void moveTo(long scheduleSeed, long place) {
                        calls.moveTo(scheduleSeed, place);
                    }

                    @Override
                    public int script() {
                        return calls.script();
                    }

                    @Override
                    public boolean accepts(Rows rows) {
                        return calls.accepts(rows);
                    }

                    @Override
                    public void failed(DatabaseException cause) {
                        calls.failed(cause);
                    }

                    @Override
                    public boolean isSlow() {
                        return calls.isSlow();
                    }
                };
    }
}
