package dev.pgduel.engine.http;

import static java.util.Objects.requireNonNull;

import dev.pgduel.engine.rounds.ContenderJvm;
import dev.pgduel.engine.run.Run;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Cores;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.Turn;
import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.meter.ServerState;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.probe.ProcessProbe.CpuTimes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A contender behind HTTP: an echo server that this run started, or a target that runs elsewhere. */
final class HttpJvm implements ContenderJvm {
    private final Scenario scenario;
    private final HttpRig rig;
    private final Contender contender;
    private final int round;
    private final InetSocketAddress address;
    private final @Nullable EchoProcess server;
    private @Nullable ServerState rested;
    private boolean measuring;

    HttpJvm(Run run, Scenario scenario, HttpRig rig, Contender contender, int round, Cores placement)
            throws IOException {
        this.scenario = scenario;
        this.rig = rig;
        this.contender = contender;
        this.round = round;

        if (contender.kind() == Contender.Kind.TARGET) {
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
                        contender,
                        rig.server()
                                .map(postgres ->
                                        postgres.access(scenario.routes().get(0)))
                                .orElse(null),
                        scenario.settings(),
                        askedPool()),
                new EchoProcess.Address(address.getHostString(), address.getPort(), Programs.freePort()),
                run.folder().raw(scenario.roundFolder(round, placement)).resolve(scenario.fileName(contender) + ".log"),
                run.abort());
    }

    private @Nullable Integer askedPool() {
        return scenario.routes().get(0).pool();
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        if (server == null) {

            return new Manifest.Entry(
                    contender.label(),
                    contender.driver(),
                    contender.driver(),
                    null,
                    false,
                    contender.options(),
                    List.of());
        }
        ServerState state = server.awaitReady();
        rested = state;

        return contender.entry(state.setup(), askedPool(), Map.of("stack", state.stack()), rig.jars(contender));
    }

    @Override
    public Turn prime(Point point, Duration length) throws IOException {
        return turn(
                point,
                length,
                server == null
                        ? () -> JtlWindow.ofCalls(0)
                        : () -> JtlWindow.ofCalls(WarmupLoad.load(address, requireNonNull(point.threads()), length)));
    }

    @Override
    public Turn take(Point point, Duration length) throws IOException {
        Jmeter jmeter = rig.jmeter(address);
        int threads = requireNonNull(point.threads());
        Optional<CpuTimes> jmeterBefore = jmeter.cpuTimes();
        Optional<CpuTimes> postgresBefore = rig.server().flatMap(WorkloadServer::cpuTimes);
        Turn turn = turn(point, length, () -> {
            Path jtl = jmeter.run(address, threads, length.plus(jmeter.ramp(threads)));
            if (measuring) {
                rig.archive().add(contender, point, jtl);
            }
            return JtlWindow.read(jtl, contender.label(), jmeter.ramp(threads), length);
        });
        return turn.withOthers(new Turn.OtherUse(
                share(turn, postgresBefore, rig.server().flatMap(WorkloadServer::cpuTimes)),
                share(turn, jmeterBefore, jmeter.cpuTimes())));
    }

    private static @Nullable Long share(Turn turn, Optional<CpuTimes> before, Optional<CpuTimes> after) {
        return before.map(earlier -> turn.windowShare(after.orElseThrow().nanosSince(earlier)))
                .orElse(null);
    }

    private interface Load {
        JtlWindow run() throws IOException;
    }

    /** The server's meter is read around the whole load, so the window gets its share by calls. */
    private Turn turn(Point point, Duration length, Load load) throws IOException {
        ServerState before = server == null ? null : server.state();
        JtlWindow window = load.run();
        Turn turn = Turn.of(
                round,
                contender.label(),
                point,
                length.toNanos(),
                window.latencyMicros().getTotalCount(),
                window.discarded(),
                window.errors(),
                window.latencyMicros());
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
