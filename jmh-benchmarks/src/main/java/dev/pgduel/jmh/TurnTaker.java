package dev.pgduel.jmh;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.harness.catalog.DriverLoader;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.LoadLoop;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.harness.meter.JvmMeter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One contender's clients, and its turns on them. */
final class TurnTaker implements AutoCloseable {
    private final JvmMeter meter = new JvmMeter();
    private final List<Client> clients = new ArrayList<>();
    private final List<LoadLoop> loops = new ArrayList<>();
    private final Duration slowestCall;
    private JvmMeter.Reading rested = meter.read();

    TurnTaker(Order.Open order) {
        slowestCall = order.workload().slowestCall();
        Driver driver =
                DriverLoader.isolated(order.jars().stream().map(Path::of).toList());
        for (Order.Route route : order.routes()) {
            Client client = driver.open(Database.parse(route.url()), route.options());
            clients.add(client);
            loops.add(new LoadLoop(client, order.workload().build(order.seed() + loops.size())));
        }
    }

    Reply opened() {
        return new Reply.Opened(
                ProcessHandle.current().pid(),
                clients.stream().map(Client::setup).toList());
    }

    /** Ramps the load up, counts one window, and drains. */
    Reply take(Order.Turn order) throws InterruptedException {
        JvmMeter.Reading waiting = meter.read().since(rested);
        LoadLoop loop = loops.get(order.route());
        long answeredBefore = loop.answered();
        if (order.rate() == null) {
            loop.rampUp(order.threads(), slowestCall);
        } else {
            loop.rampUpAtRate(order.threads(), order.rate(), order.length());
        }
        JvmMeter.Reading before = meter.read();
        loop.count(order.length());
        JvmMeter.Reading used = meter.read().since(before);
        Tally tally = loop.drain();
        rested = meter.read();
        return new Reply.Measured(
                tally, loop.answered() - answeredBefore - tally.calls(), used, waiting, meter.peakThreads());
    }

    @Override
    public void close() {
        loops.forEach(LoadLoop::close);
        clients.forEach(Client::close);
    }
}
