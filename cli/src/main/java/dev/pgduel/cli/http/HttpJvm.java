package dev.pgduel.cli.http;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.analysis.run.Point;
import dev.pgduel.analysis.run.Turn;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.api.internal.meter.JvmMeter;
import dev.pgduel.api.internal.meter.ServerState;
import dev.pgduel.cli.Home;
import dev.pgduel.cli.run.ContenderJvm;
import dev.pgduel.cli.run.Libraries;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.scenario.Lineup;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.server.Server;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.probe.ProcessProbe;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A contender behind HTTP: an echo server that this run started, or a target that runs elsewhere. */
final class HttpJvm implements ContenderJvm {
    private final Scenario scenario;
    private final HttpRig rig;
    private final Libraries libraries;
    private final int round;
    private final InetSocketAddress address;
    private final @Nullable EchoProcess server;
    private @Nullable ServerState rested;
    private boolean measuring;

    HttpJvm(Rig.Context context, HttpRig rig, Libraries libraries, int round) throws IOException {
        this.scenario = context.scenario();
        this.rig = rig;
        this.libraries = libraries;
        this.round = round;
        Contender contender = libraries.contender();
        if (contender.name().equals(Lineup.TARGET)) {
            address = InetSocketAddress.createUnresolved(
                    contender.options().get("host"),
                    Integer.parseInt(contender.options().get("port")));
            server = null;
            return;
        }
        address = new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), Programs.freePort());
        server = new EchoProcess(
                new EchoProcess.Launch(
                        scenario.jdk(),
                        libraries,
                        rig.server()
                                .map(postgres ->
                                        postgres.access(scenario.routes().get(0)))
                                .orElse(null),
                        scenario.settings(),
                        askedPool()),
                new EchoProcess.Address(address.getHostString(), address.getPort(), Programs.freePort()),
                context.folder().raw("round-" + round).resolve(scenario.fileName(contender) + ".log"),
                context.abort());
    }

    private @Nullable Integer askedPool() {
        return scenario.routes().get(0).pool();
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        if (server == null) {
            Contender target = libraries.contender();
            return new Manifest.Entry(
                    target.label(), target.name(), target.name(), null, false, target.options(), List.of());
        }
        ServerState state = server.awaitReady();
        rested = state;
        // The server's own libraries come first on the class path, so its Netty and Reactor are the ones that run.
        List<Path> loaded;
        try (Stream<Path> own = Files.list(Home.file("echo-server-lib"))) {
            loaded = Libraries.firstOfEach(Stream.concat(own.sorted(), libraries.jars().stream()));
        }
        return libraries.entry(state.setup(), askedPool(), Map.of("stack", state.stack()), Libraries.hashed(loaded));
    }

    @Override
    public Turn prime(Point point, Duration length) throws IOException {
        return turn(
                point,
                length,
                server == null
                        ? () -> JtlWindow.ofCalls(0)
                        : () -> JtlWindow.ofCalls(Primer.load(address, requireNonNull(point.threads()), length)));
    }

    @Override
    public Turn take(Point point, Duration length) throws IOException {
        Jmeter jmeter = rig.jmeter(address);
        int threads = requireNonNull(point.threads());
        Optional<ProcessProbe.CpuTimes> jmeterBefore = jmeter.cpuTimes();
        Optional<ProcessProbe.CpuTimes> postgresBefore = rig.server().flatMap(Server::cpuTimes);
        Turn turn = turn(point, length, () -> {
            Path jtl = jmeter.run(address, threads, length.plus(jmeter.ramp(threads)));
            if (measuring) {
                rig.archive().add(libraries.contender(), point, jtl);
            }
            return JtlWindow.read(jtl, libraries.contender().label(), jmeter.ramp(threads), length);
        });
        return turn.withOthers(new Turn.OtherUse(
                postgresBefore
                        .map(before -> turn.windowShare(rig.server()
                                .flatMap(Server::cpuTimes)
                                .orElseThrow()
                                .nanosSince(before)))
                        .orElse(null),
                jmeterBefore
                        .map(before ->
                                turn.windowShare(jmeter.cpuTimes().orElseThrow().nanosSince(before)))
                        .orElse(null)));
    }

    private interface Load {
        JtlWindow run() throws IOException;
    }

    /** The server's meter is read around the whole load, so the window gets its share by calls. */
    private Turn turn(Point point, Duration length, Load load) throws IOException {
        ServerState before = server == null ? null : server.state();
        JtlWindow window = load.run();
        Turn turn = new Turn(
                round,
                libraries.contender().label(),
                point,
                length.toNanos(),
                window.latencyMicros().getTotalCount(),
                window.discarded(),
                window.errors(),
                Turn.encode(window.latencyMicros()),
                null,
                null,
                null,
                null);
        if (server == null || before == null) {
            return turn;
        }
        JvmMeter.Reading waiting = before.used().since(requireNonNull(rested).used());
        rested = server.state();
        JvmMeter.Reading used = rested.used().since(before.used());
        return turn.withJvm(new Turn.JvmUse(
                turn.windowShare(used.cpuNanos()),
                turn.windowShare(used.bytes()),
                used.jitMillis() * length.toNanos() / used.nanos(),
                waiting.nanos(),
                waiting.cpuNanos()));
    }

    @Override
    public void endWarmup() {
        measuring = true;
    }

    @Override
    public @Nullable Integer peakThreads() {
        return rested == null ? null : rested.peakThreads();
    }

    @Override
    public Optional<Long> pid() {
        return Optional.ofNullable(server).map(EchoProcess::pid);
    }

    @Override
    public void finish() {
        if (server != null) {
            server.stopGracefully();
        }
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }
}
