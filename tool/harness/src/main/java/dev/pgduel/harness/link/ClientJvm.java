package dev.pgduel.harness.link;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** The main loop of a JVM that opens one client, and works with it as pgduel orders. */
public final class ClientJvm {
    private ClientJvm() {}

    /** The work that the JVM does with its open client. */
    public interface Work {
        void with(Client client, Order.Open open, Link link, Inbox inbox) throws IOException, InterruptedException;
    }

    /** Opens the driver that it is told to. */
    public static void run(Work work) throws IOException, InterruptedException {
        run(
                open -> open.load()
                        .open(
                                Database.parse(open.routes().get(0).url()),
                                open.routes().get(0).options()),
                work);
    }

    public static void run(Function<Order.Open, Client> opener, Work work) throws IOException, InterruptedException {
        Link link = Link.connect();
        Inbox inbox = new Inbox(link);
        Order.Open open = (Order.Open) inbox.take();

        try (Client client = opener.apply(open)) {
            link.send(new Reply.Opened(ProcessHandle.current().pid(), List.of(client.setup())));
            work.with(client, open, link, inbox);
        } catch (RuntimeException e) {
            link.send(Reply.Failed.of(e));
            inbox.take();
        }
        System.exit(0);
    }
}
