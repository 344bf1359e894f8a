package dev.pgduel.harness.load;

import dev.pgduel.api.Client;
import dev.pgduel.harness.workload.Workload;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Plays turns on one client, in a closed loop or at a fixed rate. */
public final class TurnPlayer implements AutoCloseable {

    private static final Duration COMPILER_POLL = Duration.ofMillis(4);

    /** The JIT drops a method from its queue once that has not run for 50 ms, so a call is made more often than that. */
    private static final int POLLS_PER_TRICKLE = 5;

    private static final Duration LONGEST_COMPILER_WAIT = Duration.ofSeconds(3);

    private final SplittableRandom random = new SplittableRandom();
    private final ClosedLoop closed;
    private final OpenLoop paced;

    public TurnPlayer(Client client, Workload workload) {
        closed = new ClosedLoop(client, workload);
        paced = new OpenLoop(client, workload);
    }

    /** Plays a ramp-up and a measured window, waits for the calls in flight, and returns the window's counts. */
    public Tally play(Pacing turn) throws InterruptedException {
        if (!turn.isClosedLoop()) {
            return paced.play(turn.threads(), turn.rate(), turn.ramp(), turn.length(), turn.seed());
        }
        closed.rampUp(turn.threads(), turn.ramp());
        // Replies come in waves when the server is far away, and the window must not always open just after one.
        LockSupport.parkNanos(random.nextLong(1 + turn.ramp().toNanos() / 2));
        closed.count(turn.length());
        return turn.timed() ? closed.drain() : closed.drainCounts();
    }

    /** Lets the JIT of the JVM that serves the calls finish its work, so that it does none during another JVM's turn. */
    public void awaitCompiler(BooleanSupplier isCompiling) throws InterruptedException {
        long giveUp = System.nanoTime() + LONGEST_COMPILER_WAIT.toNanos();
        for (int poll = 1; isCompiling.getAsBoolean() && System.nanoTime() < giveUp; poll++) {
            Thread.sleep(COMPILER_POLL.toMillis());
            if (poll % POLLS_PER_TRICKLE == 0) {
                closed.trickle();
            }
        }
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
