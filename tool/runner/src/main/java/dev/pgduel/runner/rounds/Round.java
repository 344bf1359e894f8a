package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Phase;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.Parallel;
import dev.pgduel.runner.process.Profiler;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.RunServer;
import dev.pgduel.runner.server.WorkloadServer;
import dev.pgduel.testbed.TestbedException;
import dev.pgduel.testbed.probe.MachineTotals;
import dev.pgduel.testbed.probe.NodeExporter;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Plays one round: it starts a fresh JVM for each contender, warms them, measures them in turns, and ends them.
 *
 * <p>The round is the sample of the statistics, because two JVMs of the same code differ more than two turns of one JVM do.
 * All JVMs of a round are alive at once, so that their turns can alternate and share the machine's drift. Only one works
 * at a time, so anything else that takes CPU, such as profiling or pgbench, must wait until the measured turns are over.
 */
final class Round implements AutoCloseable {

    private static final Duration PROFILED = Duration.ofSeconds(5);

    /** A JVM that mostly waits for the network may give no sample at all in less time. */
    private static final Duration PROFILED_QUICKLY = Duration.ofSeconds(1);

    private static final Duration WATCHED = Duration.ofMillis(3_500);

    private final int number;
    private final Cores placement;
    private final List<Point> points;
    private final Scenario scenario;
    private final LoadGenerator loadGenerator;
    private final Run run;
    private final RoundListener listener;
    private final Clock clock;

    private final Map<String, ContenderJvm> jvms = new LinkedHashMap<>();
    private final Map<String, WarmingJvm> warming = new LinkedHashMap<>();

    private List<Manifest.JvmOfRound> recorded = List.of();

    Round(
            int number,
            Cores placement,
            Scenario scenario,
            LoadGenerator loadGenerator,
            Run run,
            RoundListener listener,
            Clock clock) {
        this.number = number;
        this.placement = placement;
        this.points = scenario.points(placement);
        this.scenario = scenario;
        this.loadGenerator = loadGenerator;
        this.run = run;
        this.listener = listener;
        this.clock = clock;
    }

    /** Returns the measured turns, each of which has been stored. */
    List<Turn> play(List<Contender> playing, Measurement measurement, Random random) throws IOException {
        start(playing);
        List<Turn> measured;
        try (Pinning pinning = new Pinning(scenario, placement, loadGenerator)) {
            run.manifest().endPhase(Phase.STARTING);
            listener.preparing("warming up");
            Warmup warmup = new Warmup(scenario, points, loadGenerator, clock);
            Set<WarmingJvm> cold = Collections.synchronizedSet(new HashSet<>(warming.values()));
            together(warming.values(), jvm -> {
                warmup.besideOthers(jvm, cold);
                return jvm;
            });
            loadGenerator.afterPriming(jvms);
            pinning.confine(jvms.values());
            run.manifest().endPhase(Phase.PRIMING);
            warmup.inTurns(warming.values(), () -> listener.preparing("warming up in turns"));
            WarmJvms warmJvms = new WarmJvms(scenario, points, warming, loadGenerator, run, listener, random, jvm -> {
                pinning.confine(List.of(jvm.jvm()));
                warmup.inTurns(
                        List.of(jvm), () -> listener.preparing("warming a JVM that was restarted for another pool"));
                jvm.jvm().endWarmup();
                return jvm;
            });
            measurement.warm(warmJvms);
            recordJvms();
            for (ContenderJvm jvm : jvms.values()) {
                jvm.endWarmup();
            }
            run.manifest().endPhase(Phase.SETTLING);
            loadGenerator.sql().ifPresent(WorkloadServer::beginMeasuring);
            loadGenerator.server().ifPresent(server -> server.takeDelays(number)); // Forgets those of the warm-up.
            measurement.measure(warmJvms);
            measured = warmJvms.turns();
            run.manifest().endTurns(measured);
            loadGenerator.server().ifPresent(server -> run.manifest().addDelays(server.takeDelays(number)));
            loadGenerator.sql().ifPresent(WorkloadServer::endMeasuring);
            for (ContenderJvm jvm : jvms.values()) {
                jvm.afterTurns(points.get(points.size() - 1));
            }
            recordJvms();
            Optional<NodeExporter> exporter = loadGenerator.server().flatMap(RunServer::exporter);
            if (number == 1 && exporter.isPresent() && measurement.saturates()) {
                watchServer(exporter.get());
            }
            if (scenario.flame()
                    && number == 1
                    && placement == scenario.placements().get(0)) {
                profile();
            }
            together(jvms.values(), jvm -> {
                jvm.finish();
                return jvm;
            });
            run.manifest().addReferences(number == 1 && measurement.saturates() ? references() : List.of());
        }
        run.manifest().endPhase(Phase.CLOSING);
        return measured;
    }

    /** The reference is an extra, so its failure is no reason to lose the run. */
    private List<Evidence.Reference> references() throws IOException {
        try {
            return loadGenerator.references(number, placement);
        } catch (TestbedException e) {
            run.warn(
                    Warning.Kind.SKIPPED,
                    "There is no reference from pgbench. "
                            // What pgbench printed may quote a statement or a value.
                            + (scenario.workload().hidesErrorText() ? "It failed." : e.getMessage()));
            return List.of();
        }
    }

    private void start(List<Contender> playing) throws IOException {
        listener.preparing("starting " + Numbers.count(playing.size(), "JVM"));
        for (Contender contender : playing) {
            ContenderJvm jvm = loadGenerator.start(contender, number, placement);
            jvms.put(contender.label(), jvm);
        }
        together(jvms.values(), ContenderJvm::awaitReady).forEach(run.manifest()::addContender);
        jvms.forEach(
                (label, jvm) -> warming.put(label, new WarmingJvm(label, jvm, clock, loadGenerator.warmsSlowly())));
        run.manifest().save();
    }

    /** The exporter is read once a second, so each contender gets one turn that holds several readings, at its most threads. */
    private void watchServer(NodeExporter exporter) throws IOException {
        Map<Point, Point> busiest = new LinkedHashMap<>();
        points.forEach(point -> busiest.put(point.overall(), point));
        for (Point point : busiest.values()) {
            for (Map.Entry<String, ContenderJvm> jvm : jvms.entrySet()) {
                Optional<MachineTotals> machine = exporter.latest();
                if (machine.isPresent() && !jvm.getKey().equals(Manifest.CONTROL)) {
                    listener.preparing("watching the server's machine under " + jvm.getKey());
                    long start = System.nanoTime();
                    jvm.getValue().take(TurnPlan.whole(point, WATCHED));
                    exporter.within(start + WATCHED.toNanos() / 10, start + WATCHED.toNanos())
                            .filter(use -> Double.isFinite(use.busyCores()))
                            .ifPresent(use -> run.manifest()
                                    .addServerLoad(new Evidence.ServerLoad(
                                            jvm.getKey(),
                                            point,
                                            machine.get().cores(),
                                            use.busyCores(),
                                            use.iowaitShare(),
                                            use.stealShare())));
                }
            }
        }
    }

    private void profile() throws IOException {
        Point busiest = points.get(points.size() - 1);
        for (Contender contender : scenario.contenders()) {
            ContenderJvm jvm = requireNonNull(jvms.get(contender.label()));
            if (jvm.pid().isPresent() && !contender.isControl()) {
                run.say("Profiling " + contender.label() + ".");
                Duration length = Collections.max(
                        List.of(scenario.timing().turn(), scenario.quick() ? PROFILED_QUICKLY : PROFILED));
                if (scenario.load().sizesPools()) {
                    jvm.reopen(busiest);
                }
                try (Profiler profiler = new Profiler(jvm.pid().get())) {
                    profiler.start(Duration.ofMillis(2));

                    jvm.take(TurnPlan.whole(busiest, length));
                    profiler.stop(
                            "flamegraph", run.manifest().addFlame("flame-" + scenario.fileName(contender) + ".html"));
                }
            }
        }
    }

    private void recordJvms() throws IOException {
        List<Manifest.JvmOfRound> now =
                warming.values().stream().map(jvm -> jvm.record(number)).toList();
        run.manifest().replaceJvms(recorded, now);
        recorded = now;
    }

    private <T, R> List<R> together(Collection<T> items, Parallel.Task<T, R> step) throws IOException {
        return Parallel.map(items, step, listener::tick);
    }

    @Override
    public void close() {
        jvms.values().forEach(ContenderJvm::close);
    }
}
