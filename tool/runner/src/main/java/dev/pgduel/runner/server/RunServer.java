package dev.pgduel.runner.server;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ScratchFolder;
import dev.pgduel.testbed.probe.NodeExporter;
import dev.pgduel.testbed.probe.ProcessProbe;
import dev.pgduel.testbed.proxy.AddedDelay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The PostgreSQL that a run of rounds uses, private or the user's own, with its delaying proxies. It knows nothing of
 * what is sent to it. It watches the server, and ends the run if that is lost.
 */
public final class RunServer implements AutoCloseable {

    /** The largest pool that sizing chooses by itself. */
    private static final int LARGEST_POOL = 100;

    /** The number of the user's free connections that sizing leaves for the monitor and for others. */
    private static final int SPARE_CONNECTIONS = 10;

    private final int largestPool;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Map<Long, AddedDelay> delays = new TreeMap<>();
    private final Postgres postgres;
    private final @Nullable PrivateServer own;
    private final Access access;
    private final Run run;
    private final Manifest.Server facts;
    private final @Nullable NodeExporter exporter;
    private final boolean isImported;
    private @Nullable ScratchFolder scratch;

    /**
     * Checks the user's server, or starts a private one.
     *
     * @param poolsAreKnown false if the contenders may open more connections than the scenario counts
     */
    public RunServer(Run run, Scenario scenario, boolean poolsAreKnown) {
        this.run = run;
        isImported = scenario.workload().isImported();
        int connections = scenario.connections();
        postgres = Postgres.open(
                scenario.server(),
                scenario.settings(),
                scenario.load().sizesPools() || !poolsAreKnown
                        ? Math.max(
                                connections,
                                LARGEST_POOL * scenario.contenders().size())
                        : connections);
        own = postgres.own();
        closers.push(postgres::close);
        try {
            if (own != null && scenario.contenders().stream().allMatch(Contender::takesShortLogins)) {
                own.shortenLogins();
            }
            Access reached = postgres.access();
            facts = reached.facts(own);
            run.say("Server: PostgreSQL " + facts.version() + ", " + facts.origin() + ".");
            largestPool = own != null || !scenario.load().sizesPools()
                    ? LARGEST_POOL
                    : (int) Math.min(
                            LARGEST_POOL,
                            Math.max(connections, reached.freeConnections(connections) - SPARE_CONNECTIONS)
                                    / scenario.contenders().size());
            if (own == null) {
                // One more for the monitor.
                reached.requireConnections(connections + 1);
                run.say(load(
                        scenario,
                        scenario.choosesPools()
                                ? largestPool * scenario.contenders().size()
                                : connections));
            }
            access = reached;
            scenario.routes().stream()
                    .map(Point::delayMicros)
                    .filter(micros -> micros != null && micros > 0)
                    .distinct()
                    .forEach(micros -> {
                        AddedDelay delay = new AddedDelay(access.database(), Duration.of(micros, ChronoUnit.MICROS));
                        closers.push(delay::close);
                        delays.put(micros, delay);
                        if (delay.endsTls()) {
                            run.warn(
                                    Warning.Kind.PROXY_TLS,
                                    "This server needs its name in the TLS handshake, so with --delay the proxy does the TLS. The contenders reach it over loopback without, and their cost of TLS is not measured there.");
                        }
                    });
            exporter = run.watch(scenario.server());
            if (exporter != null) {
                closers.push(exporter::close);
            }
            closers.push(new ServerMonitor(reached.database(), this::lose)::close);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The server's log quotes statements, so it is never stored, and it is not shown where those hold logged values. */
    private void lose(String cause) {
        if (own != null && !isImported && Files.exists(own.log())) {
            run.say("The private server's log ends:");
            Programs.tail(own.log()).lines().forEach(run::say);
        }
        run.abort().trigger(cause);
    }

    /** A folder that only its owner can read, and that does not outlast the run. */
    public synchronized Path scratch() throws IOException {
        if (scratch == null) {
            scratch = new ScratchFolder();
            closers.push(scratch::close);
        }
        return scratch.path();
    }

    /**
     * Returns the place for a contender's log, which is normally the given one in the run. A driver may log any notice or error
     * of the server, so the logs of an imported scenario are not stored.
     */
    public Path logFile(Path inRun) throws IOException {
        return isImported ? Files.createTempDirectory(scratch(), "log").resolve(inRun.getFileName()) : inRun;
    }

    private static String load(Scenario scenario, int connections) {
        int threads = scenario.mostThreads();
        return "This run will hold up to " + (connections + 1) + " connections there, and keep up to " + threads
                + " calls in flight. While the JVMs warm up, all of them send calls at once, as fast as the server answers. "
                + (scenario.writePolicy().permitsWrites() ? "It may write." : "It only reads.") + " Ctrl-C stops it.";
    }

    /** The way to the server with no delay. */
    public Access access() {
        return access;
    }

    /** The way to the server with a point's delay. */
    public Access access(Point point) {
        AddedDelay delay = delays.get(requireNonNullElse(point.delayMicros(), 0L));
        return delay == null ? access : access.through(delay.proxy().database());
    }

    public Postgres postgres() {
        return postgres;
    }

    public Optional<NodeExporter> exporter() {
        return Optional.ofNullable(exporter);
    }

    /** The largest pool that the server has room for, with one for every contender. */
    public int largestPool() {
        return largestPool;
    }

    public Manifest.Server facts() {
        return facts;
    }

    public Optional<PostgresBinaries> binaries() {
        return Optional.ofNullable(own).map(PrivateServer::binaries);
    }

    /** The delays that were really given, with the holds since the last call. */
    public List<Evidence.Delay> takeDelays(int round) {
        return delays.entrySet().stream()
                .map(each -> new Evidence.Delay(
                        round,
                        each.getKey(),
                        TimeUnit.MICROSECONDS.convert(each.getValue().measured()),
                        TimeUnit.MICROSECONDS.convert(each.getValue().proxy().takeMedianHold())))
                .toList();
    }

    /** The server's CPU time so far, which can be read only for a private one. */
    public Optional<ProcessProbe.CpuTimes> cpuTimes() {
        return Optional.ofNullable(own).map(server -> ProcessProbe.exactCpuTimes(server.process()));
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    /** Keeps a private server on these CPUs. The user's own is not pgduel's to move. */
    public void pin(List<Integer> cpus) {
        if (own != null) {
            own.pin(cpus);
        }
    }
}
