package dev.pgduel.harness.sustain;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.harness.link.Inbox;
import dev.pgduel.harness.link.Link;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.LoadLoop;
import dev.pgduel.harness.meter.JvmTotals;
import dev.pgduel.harness.workload.Workload;
import java.io.IOException;
import java.util.List;

/** Opens one client, writes as it is told, and answers each poll with the windows since the last. */
public final class SustainedWriter {
    private SustainedWriter() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Link link = Link.connect();
        Inbox inbox = new Inbox(link);
        Order.Open open = (Order.Open) inbox.take();
        Order.Route route = open.routes().get(0);
        try (Client client = open.load().open(Database.parse(route.url()), route.options())) {
            link.send(new Reply.Opened(ProcessHandle.current().pid(), List.of(client.setup())));
            write(client, open.workload().build(open.seed()), link, inbox);
        } catch (RuntimeException e) {
            link.send(Reply.Failed.of(e));
            inbox.take();
        }
        System.exit(0);
    }

    private static void write(Client client, Workload workload, Link link, Inbox inbox)
            throws IOException, InterruptedException {
        JvmTotals.read(); // Loads its classes before the clock starts.
        Order.Sustain order = (Order.Sustain) inbox.take();
        long start = System.nanoTime();
        RowQuota quota =
                new RowQuota(workload, order.rows(), order.batch(), order.window(), () -> System.nanoTime() - start);
        try (LoadLoop loop = new LoadLoop(client, quota)) {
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
