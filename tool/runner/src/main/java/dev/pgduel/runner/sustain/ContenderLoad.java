package dev.pgduel.runner.sustain;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.Setup;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Window;
import dev.pgduel.results.text.Printable;
import dev.pgduel.runner.process.ForkedJvm;
import dev.pgduel.runner.process.RunException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A contender that writes from a JVM of its own. */
final class ContenderLoad implements Load {
    /** A stalled disk is what this command is there to see, so a call may wait far longer than elsewhere. */
    static final Duration CALL_DEADLINE = Duration.ofMinutes(5);

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final int leg;
    private final Order.Sustain order;
    private final ForkedJvm fork;
    private final LongConsumer committed;
    private Reply.@Nullable Opened opened;
    private Reply.@Nullable Written latest;

    /** The last argument is given the number of committed calls, however the load ends. */
    ContenderLoad(int leg, ForkedJvm fork, Order.Sustain order, LongConsumer committed) {
        this.committed = committed;
        this.leg = leg;
        this.fork = fork;
        this.order = order;
    }

    Setup open(Order.Open open) throws IOException {
        fork.connect();
        opened = fork.ask(open, Reply.Opened.class, PATIENCE);
        return opened.setups().get(0);
    }

    @Override
    public void start() {
        fork.tell(order);
    }

    @Override
    public Advance poll(boolean stop) {
        latest = fork.ask(new Order.Poll(stop), Reply.Written.class, PATIENCE);
        return new Advance(
                latest.windows().stream()
                        .map(end -> new Window(leg, end.row(), end.nanos(), null))
                        .toList(),
                latest.jvm(),
                latest.done());
    }

    @Override
    public Optional<ProcessHandle> process() {
        return ProcessHandle.of(requireNonNull(opened).pid());
    }

    @Override
    public Leg.End end() {
        Reply.Written last = requireNonNull(latest);
        if (last.failure() != null) {
            throw new RunException(Printable.oneLine(last.failure()));
        }
        fork.finish();
        return new Leg.End(last.acknowledged(), null, last.errors(), List.of());
    }

    @Override
    public void close() {
        fork.close();
        committed.accept(latest == null ? 0 : latest.calls());
    }
}
