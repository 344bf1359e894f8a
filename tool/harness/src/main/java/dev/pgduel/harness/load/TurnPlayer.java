package dev.pgduel.harness.load;

import dev.pgduel.api.Client;
import dev.pgduel.harness.workload.Workload;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Plays turns on one client, in a closed loop or at a fixed rate. */
public final class TurnPlayer implements AutoCloseable {

    private final SplittableRandom random = new SplittableRandom();
    private final ClosedLoop closed;
    private final OpenLoop paced;

    public TurnPlayer(Client client, Workload workload) {
        closed = new ClosedLoop(client, workload);
        paced = new OpenLoop(client, workload);
    }

    /** Plays a ramp-up and a measured window, waits for the calls in flight, and returns the window's counts. */
    public Tally play(TurnLoad turn) throws InterruptedException {
        return play(turn, () -> {});
    }

    /** Plays a turn, and runs an action between the ramp-up of a closed loop and its window. */
    public Tally play(TurnLoad turn, Runnable afterRamp) throws InterruptedException {
        if (!turn.isClosedLoop()) {
            return paced.play(turn.threads(), turn.rate(), turn.ramp(), turn.length(), turn.seed());
        }
        closed.rampUp(turn.threads(), turn.ramp());
        afterRamp.run();
        // Replies come in waves when the server is far away, and the window must not always open just after one.
        LockSupport.parkNanos(random.nextLong(
                1 + Math.min(turn.ramp().toNanos() / 2, turn.length().toNanos() / 10)));
        closed.count(turn.length());
        return turn.timed() ? closed.drain() : closed.drainCounts();
    }

    /** Lets the JIT of the JVM that serves the calls finish its work, so that it does none during another JVM's turn. */
    public void awaitCompiler(BooleanSupplier isCompiling) throws InterruptedException {
        closed.awaitCompiler(isCompiling);
    }

    /** Every reply so far, counted or not. */
    public long answered() {
        return closed.answered() + paced.answered();
    }

    @Override
    public void close() {
        closed.close();
        paced.close();
    }
}
