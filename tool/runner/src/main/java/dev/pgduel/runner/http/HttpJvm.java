package dev.pgduel.runner.http;

import static java.util.Objects.requireNonNull;

import dev.pgduel.harness.meter.ServerState;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.rounds.TurnPlan;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.TargetContender;
import dev.pgduel.runner.server.RunServer;
import dev.pgduel.testbed.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A contender behind HTTP: an echo server that this run started, or a target that runs elsewhere. */
final class HttpJvm implements ContenderJvm {
    private final Scenario scenario;
    private final HttpLoadGenerator loadGenerator;
    private final Contender contender;
    private final int round;
    private final InetSocketAddress address;
    private final @Nullable EchoProcess process;
    private @Nullable ServerMeter meter;
    private @Nullable HttpCaller caller;
    private @Nullable HttpLoad load;
    private @Nullable ServerState latest;
    private Map<String, Long> refusalsBefore = Map.of();
    private Duration latestDrain = Duration.ZERO;

    HttpJvm(
            Run run,
            Scenario scenario,
            HttpLoadGenerator loadGenerator,
            Contender contender,
            int round,
            Cores placement)
            throws IOException {
        this.scenario = scenario;
        this.loadGenerator = loadGenerator;
        this.contender = contender;
        this.round = round;

        if (contender instanceof TargetContender target) {
            address = InetSocketAddress.createUnresolved(target.host(), target.port());
            process = null;
            return;
        }
        address = new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), Ports.free());
        process = new EchoProcess(
                new EchoProcess.Launch(
                        scenario.jdk(),
                        (DriverContender) contender,
                        scenario.jvmArguments(placement),
                        loadGenerator
                                .sql()
                                .map(postgres ->
                                        postgres.access(scenario.routes().get(0)))
                                .orElse(null),
                        scenario.settings(),
                        askedPool(),
                        loadGenerator.workloadFile(Seeds.of(scenario.seed(), round, placement, contender.label()))),
                new EchoProcess.Address(address.getHostString(), address.getPort(), Ports.free()),
                loadGenerator.logFile(run.folder()
                        .raw(scenario.roundFolder(round, placement))
                        .resolve(scenario.fileName(contender) + ".log")),
                run.abort());
    }

    private @Nullable Integer askedPool() {
        return scenario.routes().get(0).pool();
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        Map<String, String> settings =
                new LinkedHashMap<>(loadGenerator.usesJmeter() ? Map.of() : Map.of(Manifest.LOAD_GENERATOR, "pgduel"));
        ServerState state = process == null ? null : process.awaitReady();
        meter = process == null
                ? null
                : new ServerMeter(process.pid(), () -> readState().used());
        caller = new HttpCaller(address.getHostString(), address.getPort());
        load = new HttpLoad(
                scenario,
                new HttpLoad.Subject(
                        round,
                        contender.label(),
                        meter,
                        () -> loadGenerator.server().flatMap(RunServer::cpuTimes)),
                caller,
                new EchoRequests(caller));
        if (contender instanceof TargetContender target) {
            return target.entry(settings);
        }
        // Its first answer to this loads classes, which makes the JIT throw away code that the echo shares.
        requireNonNull(process).repliesSince(System.currentTimeMillis());
        settings.put("stack", requireNonNull(state).stack());
        return ((DriverContender) contender).entry(state.setup(), askedPool(), settings, loadGenerator.jars(contender));
    }

    Timetable.Server server() {
        return new Timetable.Server(contender.label(), address.getHostString() + ":" + address.getPort());
    }

    @Override
    public Turn take(TurnPlan plan) throws IOException {
        if (loadGenerator.hasRemoteEngines()) {
            // This machine may have no way to the target.
            return loadGenerator.plan().play(List.of(this), plan, false).get(0);
        }
        Turn turn = requireNonNull(load).take(plan);
        latestDrain = load.latestDrain();
        if (process == null && turn.calls() == 0 && requireNonNull(caller).wasRefused()) {
            throw new RunException("No echo server answers for " + contender.label() + " at " + server().address()
                    + ". Start one with pgduel serve.");
        }
        return turn;
    }

    @Override
    public long trickledCalls() {
        return load == null ? 0 : load.trickledCalls();
    }

    /** Notes what the server has used before a load of JMeter's. */
    void readMeter() {
        if (meter != null) {
            refusalsBefore = requireNonNull(latest).refusals();
            meter.begin();
        }
    }

    private ServerState readState() {
        ServerState state = requireNonNull(process).state();
        loadGenerator.sql().ifPresent(server -> server.watch().update(this, state.scripts()));
        latest = state;
        return state;
    }

    @Override
    public Duration latestDrain() {
        return latestDrain;
    }

    /** Makes a turn of the requests since {@link #readMeter}, with what the server used for them. */
    Turn turn(Requests requests, Point point, Timetable timetable, boolean summed) {
        latestDrain = requests.drain();
        List<Timetable.Slot> slots = timetable.turns().stream()
                .filter(slot -> slot.server().equals(server()))
                .toList();
        Turn turn = requests.asTurn(round, point, slots, summed);
        if (meter == null) {
            return turn;
        }
        Turn.JvmUse use = meter.end(turn);
        Map<String, Long> refusals = new TreeMap<>(requireNonNull(latest).refusals());
        refusalsBefore.forEach((cause, count) -> refusals.merge(cause, -count, Long::sum));
        requests.explain(refusals);
        return requests.asTurn(round, point, slots, summed).withJvm(use);
    }

    /** The replies that the server gave during the others' turns. A target is not asked. */
    long strayReplies(Timetable timetable) {
        return process == null
                ? 0
                : timetable.strayReplies(contender.label(), process.repliesSince(timetable.startMillis()));
    }

    @Override
    public void endWarmup() {
        requireNonNull(load).endWarmup();
    }

    @Override
    public @Nullable Integer peakThreads() {
        return latest == null ? null : latest.peakThreads();
    }

    @Override
    public Optional<Long> pid() {
        return Optional.ofNullable(process).map(EchoProcess::pid);
    }

    @Override
    public void finish() {
        closeConnections();
        if (process != null) {
            process.stopGracefully();
        }
    }

    @Override
    public void close() {
        closeConnections();
        if (process != null) {
            process.close();
        }
    }

    private void closeConnections() {
        if (load != null) {
            load.close();
            requireNonNull(caller).close();
        }
    }
}
