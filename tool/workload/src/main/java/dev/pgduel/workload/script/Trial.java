package dev.pgduel.workload.script;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.testbed.ServerSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a script did when it was tried in a transaction that was rolled back.
 *
 * <p>The server itself says whether a trial wrote. A read-only transaction refuses most writes. The rest, such as those to large
 * objects, need a transaction id, and the trial's locks show an advisory lock or a foreign table. That holds however the SQL got
 * there, but only for the values that the trial drew. {@link SideEffects} looks for what the server cannot tell.
 *
 * @param time how long its quickest call took
 */
public record Trial(boolean writes, Duration time) {
    public static final String READ_ONLY_TRANSACTION = "25006";

    /** A script may fail for some of its values on purpose, so it is refused only if this many calls all fail. */
    public static final int ATTEMPTS = 20;

    /** The first call reads cold pages. */
    private static final int TIMED = 3;

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** What the open transaction has done although it is read-only. postgres_fdw opens its remote transactions read-write. */
    private static final String LET_THROUGH = """
            select 'the server gave its trial a transaction id' where txid_current_if_assigned() is not null
            union all
            select case when locktype = 'advisory' then 'its trial took an advisory lock'
                        else 'its trial used the foreign table ' || relation::regclass end
            from pg_locks
            where pid = pg_backend_pid() and (locktype = 'advisory' or relation in (select ftrelid from pg_foreign_table))""";

    /** Tries it read-only first. It throws the server's refusal if the script writes and may not, or never succeeds. */
    public static Trial of(Script script, ServerSession session, WritePolicy policy, long seed) {
        Workload.Calls calls = WorkloadSpec.Scripts.of(script).build(seed).calls(0);
        List<Duration> times = new ArrayList<>();
        boolean writes = false;
        long giveUp = System.nanoTime() + PATIENCE.toNanos();
        for (int attempt = 1;
                times.isEmpty() || (times.size() < TIMED && attempt <= ATTEMPTS && System.nanoTime() < giveUp);
                attempt++) {
            try {
                times.add(time(calls, session, writes));
            } catch (DatabaseException e) {
                boolean refusedWrite = !writes && e.reason().equals(READ_ONLY_TRANSACTION);
                if (refusedWrite
                        ? !policy.permitsWrites()
                        : times.isEmpty() && (attempt >= ATTEMPTS || System.nanoTime() > giveUp)) {
                    throw e;
                }
                writes |= refusedWrite;
            }
        }
        return new Trial(writes, Collections.min(times));
    }

    /** Whether a script that writes does the same again with the same values, which an insert or a delete by key does not. */
    public static boolean canRepeat(Script script, ServerSession session, long seed) {
        Workload workload =
                WorkloadSpec.Scripts.of(script.withWrites(true, true)).build(seed);
        Workload.Calls calls = workload.calls(0);
        try {
            session.inTransaction(() -> IntStream.range(0, 2).allMatch(time -> {
                calls.moveTo(seed, 0);
                return calls.accepts(calls.call(new TrialClient(session)));
            }));
            return workload.counts().get(0).unchanged() == 0;
        } catch (DatabaseException e) {
            return false;
        }
    }

    private static Duration time(Workload.Calls calls, ServerSession session, boolean writes) {
        return session.inTransaction(() -> {
            if (!writes) {
                session.execute("set transaction read only");
            }
            try {
                return session.inSavepoint(() -> {
                    long start = System.nanoTime();
                    calls.call(new TrialClient(session));
                    return Duration.ofNanos(System.nanoTime() - start);
                });
            } finally {
                // A call that fails may have written first, which under load would be committed by then.
                if (!writes) {
                    refuseWhatWasLetThrough(session);
                }
            }
        });
    }

    private static void refuseWhatWasLetThrough(ServerSession session) {
        session.query(LET_THROUGH).stream().findFirst().ifPresent(what -> {
            throw new DatabaseException(READ_ONLY_TRANSACTION, what, null);
        });
    }
}
