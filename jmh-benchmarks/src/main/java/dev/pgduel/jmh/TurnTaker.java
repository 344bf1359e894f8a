package dev.pgduel.jmh;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.harness.load.TurnPlayer;
import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.meter.JvmThreads;
import dev.pgduel.harness.workload.Handicap;
import dev.pgduel.harness.workload.ReadOnlyGuard;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.harness.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One contender's clients, and its turns on them. */
final class TurnTaker implements AutoCloseable {
    private final JvmThreads threads = new JvmThreads(ProcessHandle.current().pid());
    private final JvmMeter meter = new JvmMeter();
    private final List<Route> routes = new ArrayList<>();
    private final Order.Open open;
    private final Driver driver;
    private int opened;
    private boolean warm;
    private @Nullable Tally latest;
    private JvmMeter.Reading rested = meter.readWithoutCaller();

    private record Route(Client client, Workload workload, TurnPlayer player) {}

    TurnTaker(Order.Open order) {
        open = order;
        driver = order.load();
        order.routes().forEach(this::open);
    }

    private void open(Order.Route route) {
        Database database = Database.parse(route.url());
        Client client = driver.open(database, route.options());

        Workload workload = open.workload().build(Seeds.of(open.seed(), opened++));
        if (database.isReadOnly()) {
            ReadOnlyGuard.check(client, workload);
        }
        workload.suit(client);
        routes.add(new Route(client, workload, new TurnPlayer(client, Handicap.over(workload, open.handicap()))));
    }

    Reply opened() {
        return new Reply.Opened(
                ProcessHandle.current().pid(),
                routes.stream().map(route -> route.client.setup()).toList());
    }

    void endWarmup() {
        warm = true;
    }

    Reply obey(Order order) throws InterruptedException {
        if (order instanceof Order.Reopen other) {
            close();
            open(other.route());
            rested = meter.readWithoutCaller();
            return opened();
        }
        return order instanceof Order.Turn turn
                ? take(turn)
                : new Reply.Timed(requireNonNull(latest), meter.peakThreads());
    }

    /** The meters and the count of replies at one moment. */
    private record Mark(long answered, long workNanos, long compilerNanos, JvmMeter.Reading jvm) {}

    private Mark mark(TurnPlayer player) {
        return new Mark(player.answered(), threads.workNanos(), threads.compilerNanos(), meter.readWithoutCaller());
    }

    /**
     * The meters are read outside the window, which a reading would disturb. A long ramp-up is left out of them, because
     * a call costs more or less before the loop has settled.
     */
    private Reply take(Order.Turn order) throws InterruptedException {
        Route route = routes.get(order.route());
        TurnPlayer player = route.player;
        Mark start = mark(player);
        JvmMeter.Reading waiting = start.jvm.since(rested);
        AtomicReference<Mark> settled = new AtomicReference<>(start);
        Tally tally = player.play(order.load(), () -> {
            if (order.load().timed()) {
                settled.set(mark(player));
            }
        });
        latest = tally;
        Mark end = mark(player);
        rested = end.jvm;
        long answeredInTurn = end.answered - start.answered;
        JvmMeter.Reading used = used(requireNonNull(settled.get()), end, answeredInTurn);
        long compiledNanos = end.compilerNanos - start.compilerNanos;
        if (open.awaitCompiler() && threads.isCompiling()) {
            player.awaitCompiler(threads::isCompiling);
            rested = meter.readWithoutCaller();
            // While a JVM warms, it is judged by all of its compiling.
            compiledNanos = warm ? compiledNanos : threads.compilerNanos() - start.compilerNanos;
        }
        long jitMillis = start.compilerNanos > 0 ? Math.round(compiledNanos / 1e6) : used.jitMillis();
        return new Reply.Counted(
                tally.calls(),
                answeredInTurn - tally.calls(),
                player.answered() - end.answered,
                tally.drainNanos(),
                tally.errors(),
                new JvmMeter.Reading(used.nanos(), used.cpuNanos(), used.bytes(), jitMillis),
                waiting,
                Reply.ScriptCount.of(tally),
                route.workload.counts());
    }

    /** Returns what so many calls cost at the price that was paid between two marks. Only Linux has the exact CPU clock. */
    private static JvmMeter.Reading used(Mark from, Mark to, long calls) {
        JvmMeter.Reading whole = to.jvm.since(from.jvm);
        long cpuNanos = to.workNanos > 0 ? to.workNanos - from.workNanos : whole.cpuNanos();
        double scale = Math.max(1.0, (double) calls) / Math.max(1, to.answered - from.answered);
        return new JvmMeter.Reading(
                whole.nanos(), (long) (scale * cpuNanos), (long) (scale * whole.bytes()), whole.jitMillis());
    }

    @Override
    public void close() {
        for (Route route : routes) {
            route.player.close();
            route.client.close();
        }
        routes.clear();
    }
}
