package dev.pgduel.harness.link;

import dev.pgduel.api.adapter.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Reads a fork's orders on a thread of its own, so that the fork ends at once if their sender dies in mid-turn. */
public final class Inbox {
    private final BlockingQueue<Order> orders = new LinkedBlockingQueue<>();

    public Inbox(Link link) {
        Threads.factory("pgduel-inbox", false).newThread(() -> read(link)).start();
    }

    private void read(Link link) {
        try {
            while (true) {
                Order order = link.receive(Order.class, Duration.ZERO);
                if (order instanceof Order.Ping) {
                    link.send(new Reply.Pong());
                } else {
                    orders.add(order);
                }
            }
        } catch (IOException e) {
            Runtime.getRuntime().halt(3);
        }
    }

    /** Waits for as long as the sender lives. */
    public Order take() throws InterruptedException {
        return orders.take();
    }
}
