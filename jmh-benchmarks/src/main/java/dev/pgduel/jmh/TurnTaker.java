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

    /** The meters are read around the whole turn, since reading them at the ends of its window would disturb it. */
    private Reply take(Order.Turn order) throws InterruptedException {
        Route route = routes.get(order.route());
        TurnPlayer player = route.player;
        // The exact clock is too slow to read for a short turn, and is needed only where the JVM is mostly idle.
        boolean exact = !order.pacing().isClosedLoop();
        long answeredBefore = player.answered();
        long workedBeforeNanos = exact ? threads.workNanos() : 0;
        long compiledBeforeNanos = threads.compilerNanos();
        JvmMeter.Reading before = meter.readWithoutCaller();
        JvmMeter.Reading waiting = before.since(rested);

        Tally tally = player.play(order.pacing());

        latest = tally;
        long workedNanos = exact ? threads.workNanos() - workedBeforeNanos : 0;
        rested = meter.readWithoutCaller();
        JvmMeter.Reading used = rested.since(before);
        long answeredInTurn = player.answered() - answeredBefore;
        long compiledNanos = threads.compilerNanos() - compiledBeforeNanos;
        long cpuNanos = workedNanos > 0 ? workedNanos : used.cpuNanos() - compiledNanos;
        if (order.pacing().timed()) {
            threads.find();
        }
        if (open.awaitCompiler() && threads.isCompiling()) {
            player.awaitCompiler(threads::isCompiling);
            rested = meter.readWithoutCaller();
            // While a JVM warms, it is judged by all of its compiling.
            compiledNanos = warm ? compiledNanos : threads.compilerNanos() - compiledBeforeNanos;
        }
        long jitMillis = compiledBeforeNanos > 0 ? Math.round(compiledNanos / 1e6) : used.jitMillis();
        return new Reply.Counted(
                tally.calls(),
                answeredInTurn - tally.calls(),
                player.answered() - answeredBefore - answeredInTurn,
                tally.drainNanos(),
                tally.errors(),
                new JvmMeter.Reading(used.nanos(), cpuNanos, used.bytes(), jitMillis),
                waiting,
                Reply.ScriptCount.of(tally),
                route.workload.counts());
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
