package dev.pgduel.harness.sustain;

import dev.pgduel.api.Client;
import dev.pgduel.harness.link.ClientJvm;
import dev.pgduel.harness.link.Inbox;
import dev.pgduel.harness.link.Link;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.load.ClosedLoop;
import dev.pgduel.harness.meter.JvmTotals;
import dev.pgduel.harness.workload.Handicap;
import dev.pgduel.harness.workload.Workload;
import java.io.IOException;

/** Opens one client, writes as it is told, and answers each poll with the windows since the last. */
public final class SustainedWriter {
    private SustainedWriter() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        ClientJvm.run(SustainedWriter::write);
    }

    /** Writes the order's workload through any client. */
    public static void write(Client client, Order.Open open, Link link, Inbox inbox)
            throws IOException, InterruptedException {
        Workload workload = open.workload().build(open.seed());
        JvmTotals.read(); // Loads its classes before the clock starts.
        Order.Sustain order = (Order.Sustain) inbox.take();
        long start = System.nanoTime();
        RowQuota quota =
                new RowQuota(workload, order.rows(), order.batch(), order.window(), () -> System.nanoTime() - start);
        try (ClosedLoop loop = new ClosedLoop(client, Handicap.over(quota, open.handicap()))) {
            loop.start(order.threads());
            while (inbox.take() instanceof Order.Poll poll) {
                if (poll.stop()) {
                    quota.stop();
                }
                loop.check();
                link.send(quota.take());
            }
        }
    }
}
