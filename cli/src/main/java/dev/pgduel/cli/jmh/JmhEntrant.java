package dev.pgduel.cli.jmh;

import java.time.Duration;
import dev.pgduel.cli.run.Entrant;
import java.io.IOException;
import dev.pgduel.cli.run.Libraries;
import java.util.List;
import dev.pgduel.analysis.run.Manifest;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import dev.pgduel.api.Options;
import dev.pgduel.jmh.link.Order;
import java.nio.file.Path;
import dev.pgduel.analysis.run.Point;
import dev.pgduel.testbed.Probes;
import dev.pgduel.jmh.link.Reply;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.run.Server;
import java.util.TreeMap;
import dev.pgduel.analysis.run.Turn;
import static java.util.Objects.requireNonNull;
/** A contender in a JMH fork. */
final class JmhEntrant implements Entrant {
    /** Longer than a login, or than a turn's ramp-up and drain, can take. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Scenario scenario;
    private final Server server;
    private final Libraries libraries;
    private final int round;
    private final JmhProcess fork;
    private long pid;
    private @Nullable Integer peakThreads;

    JmhEntrant(Rig.Stage stage, Server server, Libraries libraries, int round, int turns) throws IOException {
        this.scenario = stage.scenario();
        this.server = server;
        this.libraries = libraries;
        this.round = round;
        this.fork = new JmhProcess(stage, libraries.contender(), server.database().password(), round, turns);
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        fork.connect();
        List<Order.Target> targets = scenario.targets().stream()
                .map(target -> new Order.Target(
                        server.database().url(), new Options(scenario.settings(), target.pool(), Options.defaults().deadline(), libraries.options())))
                .toList();
        Reply.Opened opened = fork.ask(new Order.Open(libraries.jars().stream().map(Path::toString).toList(), targets), Reply.Opened.class, PATIENCE);
        pid = opened.pid();
        return libraries.entry(opened.setups().get(0), scenario.targets().get(0).pool(), Map.of(), Libraries.hashed(libraries.jars()));
    }

    @Override
    public Turn prime(Point point, Duration length) {
        return work(point, length);
    }

    @Override
    public Turn take(Point point, Duration length) {
        Optional<Probes.CpuTimes> before = server.cpuTimes();
        Turn turn = work(point, length);
        return turn.withOthers(new Turn.OtherUse(before.map(earlier -> turn.windowShare(server.cpuTimes().orElseThrow().nanosSince(earlier))).orElse(null), null));
    }

    private Turn work(Point point, Duration length) {
        Order order = new Order.Turn(scenario.targets().indexOf(Scenario.target(point)), requireNonNull(point.threads()), length);
        Reply.Measured reply = fork.ask(order, Reply.Measured.class, length.plus(PATIENCE));
        peakThreads = reply.peakThreads();
        long calls = reply.latencyMicros().getTotalCount();
        // The meter is read just outside the window, and late if the fork's cores are busy.
        double scale = (double) length.toNanos() / reply.used().nanos();
        Map<String, Long> errors = new TreeMap<>();
        reply.errors().forEach((reason, count) -> errors.put(reason + " (" + reply.errorMessages().get(reason) + ")", count));
        return new Turn(
                round,
                libraries.contender().label(),
                point,
                length.toNanos(),
                calls,
                reply.discarded(),
                errors,
                Turn.encode(reply.latencyMicros()),
                new Turn.JvmUse(
                        (long) (reply.used().cpuNanos() * scale), (long) (reply.used().bytes() * scale), reply.used().jitMillis(),
                        reply.waiting().nanos(), reply.waiting().cpuNanos()),
                null);
    }

    @Override
    public void endWarmup() {
        fork.tell(new Order.Proceed());
    }

    @Override
    public @Nullable Integer peakThreads() {
        return peakThreads;
    }

    @Override
    public @Nullable Long residentBytes() {
        return Probes.residentBytes(pid);
    }

    @Override
    public void finish() {
        fork.finish();
    }

    @Override
    public void close() {
        fork.close();
    }
}
