package dev.pgduel.jmh;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.FixedRateLoop;
import dev.pgduel.harness.load.LoadLoop;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.meter.JvmThreads;
import dev.pgduel.harness.workload.Handicap;
import dev.pgduel.harness.workload.ReadOnlyGuard;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.harness.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** One contender's clients, and its turns on them. */
final class TurnTaker implements AutoCloseable {
    /** The least ramp-up of a short turn, and the replies that each caller has had by its end, on average. */
    private static final Duration SHORT_RAMP = Duration.ofMillis(4);

    private static final int SHORT_RAMP_CALLS = 2;

    /** The least ramp-up of a long turn at a rate, in which a queue builds. */
    private static final Duration RAMP_AT_RATE = Duration.ofMillis(300);

    private static final Duration COMPILER_POLL = Duration.ofMillis(4);

    /** The JIT drops a method from its queue once that has not run for 50 ms, so a call is made more often than that. */
    private static final int POLLS_PER_TRICKLE = 5;

    private static final Duration LONGEST_COMPILER_WAIT = Duration.ofSeconds(3);

    private final JvmThreads threads = new JvmThreads();
    private final SplittableRandom random = new SplittableRandom();
    private final JvmMeter meter = new JvmMeter();
    private final List<Route> routes = new ArrayList<>();
    private final Order.Open open;
    private final Driver driver;
    private int opened;
    private boolean warm;
    private Supplier<Tally> latency = () -> {
        throw new IllegalStateException("No turn has been taken");
    };
    private JvmMeter.Reading rested = meter.readWithoutCaller();

    private record Route(Client client, Workload workload, LoadLoop closed, FixedRateLoop paced) {
        long answered() {
            return closed.answered() + paced.answered();
        }
    }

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
        Workload slowed = Handicap.over(workload, open.handicap());
        routes.add(new Route(client, workload, new LoadLoop(client, slowed), new FixedRateLoop(client, slowed)));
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
        return order instanceof Order.Turn turn ? take(turn) : new Reply.Timed(latency.get(), meter.peakThreads());
    }

    /** The meters are read around the whole turn, since reading them at the ends of its window would disturb it. */
    private Reply take(Order.Turn order) throws InterruptedException {
        Route route = routes.get(order.route());
        boolean paced = order.rate() > 0;
        long answeredBefore = route.answered();
        long workedBeforeNanos = paced ? threads.workNanos() : 0;
        long compiledBeforeNanos = threads.compilerNanos();
        JvmMeter.Reading before = meter.readWithoutCaller();
        JvmMeter.Reading waiting = before.since(rested);
        Tally tally = paced ? playAtRate(route.paced, order) : playClosed(route.closed, order);
        long compiledNanos = threads.compilerNanos();
        long workedNanos = paced ? threads.workNanos() : 0;
        if (!order.isShort()) {
            threads.find();
        }
        // A trickle of calls would be in the bytes, and not in the CPU that has just been read.
        JvmMeter.Reading played = paced ? meter.readWithoutCaller() : null;
        long playedCalls = route.answered();
        awaitCompiler(route.closed);
        rested = meter.readWithoutCaller();
        JvmMeter.Reading whole = requireNonNullElse(played, rested).since(before);
        // What the JIT did after the turn is no cost of its calls. While a JVM warms, it is judged by all of its
        // compiling.
        long afterwardsNanos = paced ? 0 : Math.max(0, threads.compilerNanos() - compiledNanos);
        long jitMillis = (warm || paced) && compiledNanos > 0
                ? Math.round(Math.max(0, compiledNanos - compiledBeforeNanos) / 1e6)
                : whole.jitMillis();
        long cpuNanos = workedNanos > 0 ? workedNanos - workedBeforeNanos : whole.cpuNanos() - afterwardsNanos;
        return new Reply.Counted(
                tally.calls(),
                (paced ? playedCalls : route.answered()) - answeredBefore - tally.calls(),
                tally.drainNanos(),
                tally.errors(),
                new JvmMeter.Reading(whole.nanos(), cpuNanos, whole.bytes(), jitMillis),
                waiting,
                tally.scripts().stream()
                        .map(script -> new Reply.ScriptCount(script.calls(), script.errors()))
                        .toList(),
                route.workload.counts());
    }

    private Tally playAtRate(FixedRateLoop loop, Order.Turn order) throws InterruptedException {
        Duration ramp = order.isShort()
                ? order.length().dividedBy(5)
                : Collections.max(List.of(RAMP_AT_RATE, order.length().dividedBy(10)));
        latency = loop::takeLatency;
        return loop.play(order.threads(), order.rate(), ramp, order.length(), order.scheduleSeed());
    }

    private Tally playClosed(LoadLoop loop, Order.Turn order) throws InterruptedException {
        if (!order.isShort()) {
            loop.forgetLatency();
            loop.rampUp(order.threads(), order.length());
            loop.count(order.length());
            Tally tally = loop.drain();
            latency = () -> tally;
            return tally;
        }
        // A measured turn holds ten of the slowest calls, so its ramp-up holds two.
        Duration ramp =
                warm ? Collections.max(List.of(SHORT_RAMP, order.length().dividedBy(5))) : SHORT_RAMP;
        loop.rampUp(order.threads(), ramp, SHORT_RAMP_CALLS);
        // Replies come in waves when the server is far away, and the window must not always open just after one.
        LockSupport.parkNanos(warm ? random.nextLong(order.length().toNanos() / 10) : 0);
        loop.count(order.length());
        return loop.drainCounts();
    }

    /** Lets the JIT finish what the turn has set off, so that it does not work during another JVM's turn. */
    private void awaitCompiler(LoadLoop loop) throws InterruptedException {
        long giveUp = System.nanoTime() + LONGEST_COMPILER_WAIT.toNanos();
        for (int poll = 1; open.awaitCompiler() && threads.isCompiling() && System.nanoTime() < giveUp; poll++) {
            Thread.sleep(COMPILER_POLL.toMillis());
            if (poll % POLLS_PER_TRICKLE == 0) {
                loop.trickle();
            }
        }
    }

    @Override
    public void close() {
        for (Route route : routes) {
            route.closed.close();
            route.paced.close();
            route.client.close();
        }
        routes.clear();
    }
}
