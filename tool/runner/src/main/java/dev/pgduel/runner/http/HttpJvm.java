package dev.pgduel.runner.http;

import static java.util.Objects.requireNonNull;

import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.meter.ServerState;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** A contender behind HTTP: an echo server that this run started, or a target that runs elsewhere. */
final class HttpJvm implements ContenderJvm {
    private final Scenario scenario;
    private final HttpRig rig;
    private final Contender contender;
    private final int round;
    private final InetSocketAddress address;
    private final @Nullable EchoProcess process;
    private @Nullable ServerState rested;
    private @Nullable ServerState before;
    private Duration latestDrain = Duration.ZERO;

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
            process = null;
            return;
        }
        address = new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), Programs.freePort());
        process = new EchoProcess(
                new EchoProcess.Launch(
                        scenario.jdk(),
                        contender,
                        rig.server()
                                .map(postgres ->
                                        postgres.access(scenario.routes().get(0)))
                                .orElse(null),
                        scenario.settings(),
                        askedPool(),
                        rig.workloadFile(Seeds.of(scenario.seed(), round, placement, contender.label()))),
                new EchoProcess.Address(address.getHostString(), address.getPort(), Programs.freePort()),
                run.folder().raw(scenario.roundFolder(round, placement)).resolve(scenario.fileName(contender) + ".log"),
                run.abort());
    }

    private @Nullable Integer askedPool() {
        return scenario.routes().get(0).pool();
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        if (process == null) {

            return new Manifest.Entry(
                    contender.label(),
                    contender.driver(),
                    contender.driver(),
                    null,
                    false,
                    contender.options(),
                    List.of());
        }
        ServerState state = process.awaitReady();
        rested = state;

        return contender.entry(state.setup(), askedPool(), Map.of("stack", state.stack()), rig.jars(contender));
    }

    Timetable.Server server() {
        return new Timetable.Server(contender.label(), address.getHostString() + ":" + address.getPort());
    }

    @Override
    public Turn prime(Point point, Duration length) {
        readMeter();
        if (process != null) {
            // Its first answer to this loads classes, which makes the JIT throw away code that the echo shares.
            process.repliesSince(System.currentTimeMillis() - length.toMillis());
        }
        long end = System.nanoTime() + length.toNanos();
        long calls = process == null ? 0 : WarmupLoad.load(address, requireNonNull(point.threads()), end);
        latestDrain = Duration.ofNanos(Math.max(0, System.nanoTime() - end));
        return withUse(
                Turn.of(round, contender.label(), point, length.toNanos(), calls, 0, Map.of(), new Histogram(2)),
                nowState());
    }

    /** Only the warm-up asks for a turn of one JVM that is short. Its requests cost less when they are not JMeter's. */
    @Override
    public Turn takeShort(Point point, Duration length) throws IOException {
        Turn turn = prime(point, length);
        // JMeter loads a target, and says what is wrong with a server that answers nothing.
        return turn.calls() == 0 ? take(point, length) : turn;
    }

    @Override
    public Turn take(Point point, Duration length) throws IOException {
        return rig.plan().play(List.of(this), point, length, false, false).get(0);
    }

    /** Notes what the server has used before a load. */
    void readMeter() {
        before = nowState();
    }

    private @Nullable ServerState nowState() {
        if (process == null) {
            return null;
        }
        ServerState state = process.state();
        rig.server().ifPresent(server -> server.watch().update(this, state.scripts()));
        return state;
    }

    @Override
    public Duration latestDrain() {
        return latestDrain;
    }

    /** Its requests since {@link #readMeter}, with what the server used for them. */
    Turn turn(Requests requests, Point point, Timetable timetable, boolean summed) {
        latestDrain = requests.drain();
        ServerState after = nowState();
        if (after != null) {
            Map<String, Long> refusals = new TreeMap<>(after.refusals());
            requireNonNull(before).refusals().forEach((cause, count) -> refusals.merge(cause, -count, Long::sum));
            requests.explain(refusals);
        }
        return withUse(
                requests.asTurn(
                        round,
                        point,
                        timetable.turns().stream()
                                .filter(slot -> slot.server().equals(server()))
                                .toList(),
                        summed),
                after);
    }

    /** The meter is read around the whole load, so the turn gets its share by calls. */
    private Turn withUse(Turn turn, @Nullable ServerState after) {
        if (after == null || before == null) {
            return turn;
        }
        JvmMeter.Reading waiting = before.used().since(requireNonNull(rested).used());
        JvmMeter.Reading used = after.used().since(before.used());
        rested = after;
        return turn.withJvm(new Turn.JvmUse(
                turn.windowShare(used.cpuNanos()),
                turn.windowShare(used.bytes()),
                turn.calls() == 0 ? used.jitMillis() : turn.windowShare(used.jitMillis()),
                waiting.nanos(),
                waiting.cpuNanos()));
    }

    /** The replies that the server gave during the others' turns. A target is not asked. */
    long strayReplies(Timetable timetable) {
        return process == null
                ? 0
                : timetable.strayReplies(contender.label(), process.repliesSince(timetable.startMillis()));
    }

    @Override
    public void endWarmup() {}

    @Override
    public @Nullable Integer peakThreads() {
        return rested == null ? null : rested.peakThreads();
    }

    @Override
    public Optional<Long> pid() {
        return Optional.ofNullable(process).map(EchoProcess::pid);
    }

    @Override
    public void finish() {
        if (process != null) {
            process.stopGracefully();
        }
    }

    @Override
    public void close() {
        if (process != null) {
            process.close();
        }
    }
}
