package dev.pgduel.jmh;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.internal.catalog.DriverLoader;
import dev.pgduel.api.internal.meter.JvmMeter;
import dev.pgduel.jmh.link.Order;
import dev.pgduel.jmh.link.Reply;
import dev.pgduel.jmh.load.LoadLoop;
import dev.pgduel.jmh.load.Tally;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One contender's clients, and the three steps of a turn on them. */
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

    /** Ramps the load up, and gives the turn ready to be measured. */
    Started start(Order.Turn order) {
        return new Started(order);
    }

    /** A turn whose load is running. */
    final class Started {
        private final LoadLoop loop;
        private final Duration length;
        private final JvmMeter.Reading waiting = meter.read().since(rested);
        private final long answeredBefore;
        private JvmMeter.Reading used = new JvmMeter.Reading(0, 0, 0, 0);

        private Started(Order.Turn order) {
            loop = loops.get(order.route());
            length = order.length();
            answeredBefore = loop.answered();
            if (order.rate() == null) {
                loop.rampUp(order.threads(), slowestCall);
            } else {
                loop.rampUpAtRate(order.threads(), order.rate(), length);
            }
        }

        void measure() {
            JvmMeter.Reading before = meter.read();
            loop.count(length);
            used = meter.read().since(before);
        }

        Reply drain() throws InterruptedException {
            Tally tally = loop.drain();
            rested = meter.read();
            long discarded = loop.answered() - answeredBefore - tally.calls();
            return new Reply.Measured(tally, discarded, used, waiting, meter.peakThreads());
        }
    }

    @Override
    public void close() {
        loops.forEach(LoadLoop::close);
        clients.forEach(Client::close);
    }
}
