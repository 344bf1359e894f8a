package dev.pgduel.jmh;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.LoadLoop;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.harness.meter.CompilerThreads;
import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.workload.Handicap;
import dev.pgduel.harness.workload.ReadOnlyGuard;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.harness.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** One contender's clients, and its turns on them. */
final class TurnTaker implements AutoCloseable {
    /** The least ramp-up of a short turn, and the replies that each caller has had by its end, on average. */
    private static final Duration SHORT_RAMP = Duration.ofMillis(4);

    private static final int SHORT_RAMP_CALLS = 2;

    private static final Duration COMPILER_POLL = Duration.ofMillis(4);

    /** The JIT drops a method from its queue once that has not run for 50 ms, so a call is made more often than that. */
    private static final int POLLS_PER_TRICKLE = 5;

    private static final Duration LONGEST_COMPILER_WAIT = Duration.ofSeconds(3);

    private final CompilerThreads compilers = new CompilerThreads();
    private final SplittableRandom random = new SplittableRandom();
    private final boolean awaitCompiler;
    private final JvmMeter meter = new JvmMeter();
    private final List<Client> clients = new ArrayList<>();
    private final List<LoadLoop> loops = new ArrayList<>();
    private final List<Workload> workloads = new ArrayList<>();
    private boolean warm;
    private JvmMeter.Reading rested = meter.readWithoutCaller();

    TurnTaker(Order.Open order) {

        awaitCompiler = order.awaitCompiler();
        Driver driver = order.load();
        for (Order.Route route : order.routes()) {
            Database database = Database.parse(route.url());
            Client client = driver.open(database, route.options());
            clients.add(client);
            if (database.isReadOnly()) {
                ReadOnlyGuard.check(client);
            }
            Workload workload = order.workload().build(Seeds.of(order.seed(), loops.size()));
            workload.suit(client);
            workloads.add(workload);
            loops.add(new LoadLoop(client, Handicap.over(workload, order.handicap())));
        }
    }

    Reply opened() {
        return new Reply.Opened(
                ProcessHandle.current().pid(),
                clients.stream().map(Client::setup).toList());
    }

    void endWarmup() {
        warm = true;
    }

    /** Ramps the load up, counts one window, and drains. */
    Reply take(Order.Turn order) throws InterruptedException {
        JvmMeter.Reading waiting = meter.readWithoutCaller().since(rested);
        LoadLoop loop = loops.get(order.route());
        long answeredBefore = loop.answered();
        loop.forgetLatency();
        if (order.rate() == null) {
            loop.rampUp(order.threads(), order.length());
        } else {
            loop.rampUpAtRate(order.threads(), order.rate(), order.length(), order.arrivalsSeed());
        }
        JvmMeter.Reading before = meter.readWithoutCaller();
        loop.count(order.length());
        JvmMeter.Reading used = meter.readWithoutCaller().since(before);
        Tally tally = loop.drain();
        compilers.find();
        awaitCompiler(loop);
        rested = meter.readWithoutCaller();
        return new Reply.Measured(
                tally,
                loop.answered() - answeredBefore - tally.calls(),
                used,
                waiting,
                meter.peakThreads(),
                workloads.get(order.route()).counts());
    }

    /** The same for a turn that is too short for the meter to be read at the ends of its window. */
    Reply take(Order.ShortTurn order) throws InterruptedException {
        long compiledBeforeNanos = compilers.cpuNanos();
        JvmMeter.Reading before = meter.readWithoutCaller();
        JvmMeter.Reading waiting = before.since(rested);
        LoadLoop loop = loops.get(order.route());
        long answeredBefore = loop.answered();
        // A measured turn holds ten of the slowest calls, so its ramp-up holds two.
        Duration ramp =
                warm ? Collections.max(List.of(SHORT_RAMP, order.length().dividedBy(5))) : SHORT_RAMP;
        loop.rampUp(order.threads(), ramp, SHORT_RAMP_CALLS);
        // Replies come in waves when the server is far away, and the window must not always open just after one.
        LockSupport.parkNanos(random.nextLong(order.length().toNanos() / 10));
        loop.count(order.length());
        Tally tally = loop.drainCounts();
        long compiledNanos = compilers.cpuNanos();
        awaitCompiler(loop);
        rested = meter.readWithoutCaller();
        JvmMeter.Reading whole = rested.since(before);
        // What the JIT did after the turn is no cost of its calls. While a JVM warms, it is judged by all of its
        // compiling.
        long afterwardsNanos = Math.max(0, compilers.cpuNanos() - compiledNanos);
        long jitMillis = warm && compiledNanos > 0
                ? TimeUnit.NANOSECONDS.toMillis(Math.max(0, compiledNanos - compiledBeforeNanos))
                : whole.jitMillis();
        JvmMeter.Reading used =
                new JvmMeter.Reading(whole.nanos(), whole.cpuNanos() - afterwardsNanos, whole.bytes(), jitMillis);
        return new Reply.Counted(
                tally.calls(),
                loop.answered() - answeredBefore - tally.calls(),
                tally.drainNanos(),
                tally.errors(),
                used,
                waiting,
                tally.scripts().stream()
                        .map(script -> new Reply.ScriptCount(script.calls(), script.errors()))
                        .toList(),
                workloads.get(order.route()).counts());
    }

    /** Lets the JIT finish what the turn has set off, so that it does not work during another JVM's turn. */
    private void awaitCompiler(LoadLoop loop) throws InterruptedException {
        long giveUp = System.nanoTime() + LONGEST_COMPILER_WAIT.toNanos();
        for (int poll = 1; awaitCompiler && compilers.isBusy() && System.nanoTime() < giveUp; poll++) {
            Thread.sleep(COMPILER_POLL.toMillis());
            if (poll % POLLS_PER_TRICKLE == 0) {
                loop.trickle();
            }
        }
    }

    @Override
    public void close() {
        loops.forEach(LoadLoop::close);
        clients.forEach(Client::close);
    }
}
