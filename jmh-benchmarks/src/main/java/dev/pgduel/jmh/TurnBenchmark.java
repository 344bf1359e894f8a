package dev.pgduel.jmh;

import dev.pgduel.harness.link.Inbox;
import dev.pgduel.harness.link.Link;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Timeout;
import org.openjdk.jmh.annotations.Warmup;

/**
 * A fork that takes turns with others. The warm-up has no fixed length, so it lies in the set-up. The one iteration
 * holds every measured turn of the round, however many the schedule gives it.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Timeout(time = 1, timeUnit = TimeUnit.DAYS)
public class TurnBenchmark {
    private Link link;
    private Inbox inbox;
    private TurnTaker taker;

    @Setup
    public void openAndWarm() throws IOException, InterruptedException {
        link = Link.connect();
        inbox = new Inbox(link);
        try {
            taker = new TurnTaker((Order.Open) inbox.take());
            link.send(taker.opened());
        } catch (RuntimeException e) {
            throw reported(e);
        }
        takeTurns();
    }

    @Benchmark
    public void turn() throws IOException, InterruptedException {
        taker.endWarmup();
        takeTurns();
    }

    @TearDown
    public void close() {
        taker.close();
    }

    /** Takes turns until it is told to go on to the next stage. */
    private void takeTurns() throws IOException, InterruptedException {
        try {
            for (Order order = inbox.take(); !(order instanceof Order.Proceed); order = inbox.take()) {
                link.send(taker.obey(order));
            }
        } catch (RuntimeException e) {
            throw reported(e);
        }
    }

    private RuntimeException reported(RuntimeException failure) throws IOException {
        link.send(Reply.Failed.of(failure));
        return failure;
    }
}
