package dev.pgduel.harness.sustain;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.meter.JvmTotals;
import dev.pgduel.harness.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands a workload's rows out to the callers until there are enough, and cuts those that are acknowledged into windows. */
final class RowQuota implements Workload {
    /** The size of a window doubles after this many windows, so that a run of any length stays small. */
    static final int WINDOWS_BEFORE_DOUBLING = 100_000;

    /** The errors, beyond one for each row, after which the statement is taken to be broken. */
    private static final int SPARE_ERRORS = 100;

    private final Workload workload;
    private final int batch;
    private final LongSupplier clock;
    private final List<Reply.WindowEnd> ended = new ArrayList<>();
    private long unclaimed;
    private long windowRows;
    private long nextWindow;
    private long windows;
    private long rows;
    private long closedAtRow;
    private long lastNanos;
    private long calls;
    private long acknowledged;
    private long errors;
    private int inFlight;
    private boolean stopped;
    private @Nullable String failure;

    /** The clock gives nanoseconds since the leg's start. */
    RowQuota(Workload workload, long rows, int batch, int window, LongSupplier clock) {
        this.workload = workload;
        this.unclaimed = rows;
        this.batch = batch;
        this.windowRows = window;
        this.nextWindow = window;
        this.clock = clock;
    }

    @Override
    public Queries calls(int caller) {
        Queries single = (Queries) workload.calls(caller);
        return new Queries() {
            private int claimed;

            @Override
            public boolean hasNext() {
                claimed = claim();
                return claimed > 0;
            }

            @Override
            public Query next() {
                if (batch == 1) {
                    return single.next();
                }
                List<Query.Statement> statements = Stream.generate(() -> (Query.Statement) single.next())
                        .limit(claimed)
                        .toList();
                return new Query.Batch(
                        statements.get(0).sql(),
                        statements.stream().map(Query.Statement::values).toList());
            }

            @Override
            public boolean accepts(Rows reply) {
                acknowledge(claimed, reply.count());
                return true;
            }

            @Override
            public void failed(DatabaseException cause) {
                fail(claimed, single.reported(cause));
            }
        };
    }

    private synchronized int claim() {
        int claimed = stopped ? 0 : (int) Math.max(0, Math.min(batch, unclaimed));
        unclaimed -= claimed;
        inFlight += Integer.signum(claimed);
        return claimed;
    }

    /** A statement that writes several rows counts them all, and one that writes none still counts as one. */
    private synchronized void acknowledge(int claimed, int count) {
        inFlight--;
        calls++;
        acknowledged += count;
        rows += Math.max(claimed, count);
        unclaimed -= Math.max(0, count - claimed);
        lastNanos = Math.max(lastNanos + 1, clock.getAsLong());
        if (rows >= nextWindow) {
            closeWindow();
        }
    }

    private void closeWindow() {
        ended.add(new Reply.WindowEnd(rows, lastNanos));
        closedAtRow = rows;
        windowRows *= ++windows % WINDOWS_BEFORE_DOUBLING == 0 ? 2 : 1;
        nextWindow = (rows / windowRows + 1) * windowRows;
    }

    /** Only a refusal of one row's data surely wrote nothing. After any other failure the count cannot be known. */
    private synchronized void fail(int claimed, DatabaseException cause) {
        inFlight--;
        unclaimed += claimed;
        if (++errors > rows + SPARE_ERRORS || batch > 1 || !cause.reason().matches("(22|23|40|P0)...")) {
            failure = requireNonNullElse(failure, "A call failed (" + cause.reason() + "): " + cause.getMessage());
            stopped = true;
        }
    }

    synchronized void stop() {
        stopped = true;
    }

    /** The windows that have ended since the last call. Once no call is left, the last may be a short one. */
    Reply.Written take() {
        // Read before the lock is taken, for every caller waits on that.
        return take(JvmTotals.read());
    }

    private synchronized Reply.Written take(JvmTotals jvm) {
        boolean done = inFlight == 0 && (stopped || unclaimed <= 0);
        if (done && rows > closedAtRow) {
            closeWindow();
        }
        Reply.Written written = new Reply.Written(List.copyOf(ended), done, calls, acknowledged, errors, failure, jvm);
        ended.clear();
        return written;
    }
}
