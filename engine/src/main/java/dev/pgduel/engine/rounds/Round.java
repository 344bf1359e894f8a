package dev.pgduel.engine.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.engine.process.Parallel;
import dev.pgduel.engine.process.Profiler;
import dev.pgduel.engine.process.RunException;
import dev.pgduel.engine.run.Run;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Cores;
import dev.pgduel.format.Evidence;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.Turn;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.testbed.TestbedException;
import dev.pgduel.testbed.probe.MachineTotals;
import dev.pgduel.testbed.probe.NodeExporter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** One fresh JVM for each contender: started, warmed, and then measured in turns. */
final class Round implements AutoCloseable {

    private static final Duration PROFILED = Duration.ofSeconds(5);

    private static final Duration WATCHED = Duration.ofMillis(3_500);

    private final Map<Cell, RateSearch> searches = new HashMap<>();
    private final int number;
    private final Cores placement;
    private final List<Point> points;
    private final Scenario scenario;
    private final Rig rig;
    private final Run run;
    private final RoundListener listener;
    private final Clock clock;
    private final List<Turn> turns = new ArrayList<>();
    private final Map<String, ContenderJvm> jvms = new LinkedHashMap<>();
    private final Map<String, Warmup> warmups = new LinkedHashMap<>();

    private List<Manifest.JvmOfRound> recorded = List.of();

    private record Cell(String contender, Point point) {}

    Round(int number, Cores placement, Scenario scenario, Rig rig, Run run, RoundListener listener, Clock clock) {
        this.number = number;
        this.placement = placement;
        this.points = scenario.points(placement);
        this.scenario = scenario;
        this.rig = rig;
        this.run = run;
        this.listener = listener;
        this.clock = clock;
    }

    /** Gives the measured turns, each of which has been stored. */
    List<Turn> play(Random random) throws IOException {
        try (Pinning pinning = new Pinning(scenario, placement, rig)) {
            start();
            listener.preparing("warming all JVMs together");
            together(warmups.values(), warmup -> {
                warmup.prime();
                return warmup;
            });
            rig.afterPriming(jvms);
            pinning.confine(jvms.values());
            settle(random);
            measure(random);
            Optional<NodeExporter> exporter = rig.server().flatMap(WorkloadServer::exporter);
            if (number == 1 && exporter.isPresent()) {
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
            run.manifest().addReferences(references());
        }
        return turns;
    }

    /** The reference is an extra, so its failure is no reason to lose the run. */
    private List<Evidence.Reference> references() throws IOException {
        try {
            return rig.references(number, placement);
        } catch (TestbedException e) {
            run.warn(Warning.Kind.SKIPPED, "There is no reference from pgbench. " + e.getMessage());
            return List.of();
        }
    }

    private void start() throws IOException {
        List<Contender> playing = scenario.playingIn(number);
        listener.preparing("starting " + playing.size() + " JVMs");
        for (Contender contender : playing) {
            ContenderJvm jvm =
                    rig.start(contender.withJvmArguments(scenario.jvmArguments(placement)), number, placement);
            jvms.put(contender.label(), jvm);
            warmups.put(contender.label(), new Warmup(jvm, scenario, points, rig.warmup(), clock));
        }
        together(jvms.values(), ContenderJvm::awaitReady).forEach(run.manifest()::addContender);
        run.manifest().save();
    }

    private void settle(Random random) throws IOException {
        for (String label : Schedule.shuffled(List.copyOf(warmups.keySet()), random)) {
            requireNonNull(warmups.get(label)).settle(() -> listener.preparing("warming " + label));
        }
        Duration target = scenario.p99();
        for (Map.Entry<String, Warmup> warmup : warmups.entrySet()) {
            for (Point point : points) {
                if (target != null) {
                    searches.put(
                            new Cell(warmup.getKey(), point), warmup.getValue().search(point, target));
                }
            }
        }
        rig.afterSettling(jvms, points);
        recordJvms();
        for (ContenderJvm jvm : jvms.values()) {
            jvm.endWarmup();
        }
    }

    private void measure(Random random) throws IOException {
        Map<Point, Schedule.Turns> perPoint = new LinkedHashMap<>();
        points.forEach(point -> perPoint.put(point, turnsAt(point)));
        List<Schedule.Series> schedule = Schedule.of(List.copyOf(jvms.keySet()), perPoint, rig.summedTurns(), random);
        Function<Schedule.Series, Duration> time = series -> series.length()
                .plus(rig.turnOverhead(series.length()))
                .multipliedBy(series.contenders().size());
        Duration total = schedule.stream().map(time).reduce(Duration.ZERO, Duration::plus);
        Duration done = Duration.ZERO;
        rig.server().ifPresent(server -> server.takeDelays(number)); // Forgets the warm-up's.
        for (Schedule.Series series : schedule) {
            listener.measuring(done, total);
            if (searches.isEmpty()) {
                for (Turn turn : rig.play(series, jvms)) {
                    store(series.role() == Turn.Role.LATENCY ? turn.forLatency() : turn);
                }
            } else {
                playTrials(series);
            }
            done = done.plus(time.apply(series));
        }
        for (Point point : points) {
            for (List<String> open = searching(point); !open.isEmpty(); open = searching(point)) {
                listener.measuring(total, total);
                playTrials(new Schedule.Series(point, scenario.pace().turn(), null, Schedule.shuffled(open, random)));
            }
        }
        rig.server().ifPresent(server -> run.manifest().addDelays(server.takeDelays(number)));
        refuseEmptyCells();
        recordJvms();
    }

    /** The contenders whose search needs more trials than the schedule had, because it raised its ceiling. */
    private List<String> searching(Point point) {
        return jvms.keySet().stream()
                .filter(label -> Optional.ofNullable(searches.get(new Cell(label, point)))
                        .filter(search -> !search.isDone())
                        .isPresent())
                .toList();
    }

    /** A cell with no calls is no result. A search overloads its cells on purpose, and says itself what never held. */
    private void refuseEmptyCells() {
        turns.stream()
                .collect(groupingBy(turn -> new Cell(turn.contender(), turn.point()), LinkedHashMap::new, toList()))
                .forEach((cell, ofCell) -> {
                    if (searches.isEmpty() && ofCell.stream().allMatch(turn -> turn.calls() == 0)) {
                        List<String> errors = ofCell.stream()
                                .flatMap(turn -> turn.errors().keySet().stream())
                                .distinct()
                                .toList();
                        throw new RunException("No call of " + cell.contender() + " ended within its turns at "
                                + Numbers.count(requireNonNull(cell.point().threads()), "thread")
                                + ", so it has no rate. "
                                + (errors.isEmpty()
                                        ? "Give a longer --turn."
                                        : "Its errors: " + Numbers.shortList(errors)));
                    }
                });
    }

    private void playTrials(Schedule.Series series) throws IOException {
        for (String label : series.contenders()) {
            RateSearch search = requireNonNull(searches.get(new Cell(label, series.point())));
            Turn turn = requireNonNull(jvms.get(label)).take(series.point().withRate(search.rate()), series.length());
            store(turn);
            search.learn(turn);
        }
    }

    private void store(Turn turn) throws IOException {
        turns.add(turn);
        run.folder().append(turn);
    }

    /** The exporter is read once a second, so each contender gets one turn that holds several readings, at its most threads. */
    private void watchServer(NodeExporter exporter) throws IOException {
        Map<Point, Point> busiest = new LinkedHashMap<>();
        points.stream().filter(point -> !scenario.atFixedRates()).forEach(point -> busiest.put(point.overall(), point));
        for (Point point : busiest.values()) {
            for (Map.Entry<String, ContenderJvm> jvm : jvms.entrySet()) {
                Optional<MachineTotals> machine = exporter.latest();
                if (machine.isPresent() && !jvm.getKey().equals(Manifest.CONTROL)) {
                    listener.preparing("watching the server's machine under " + jvm.getKey());
                    long start = System.nanoTime();
                    jvm.getValue().take(point, WATCHED);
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
                Duration length =
                        Collections.max(List.of(scenario.pace().turn(), scenario.quick() ? Duration.ZERO : PROFILED));
                try (Profiler profiler = new Profiler(jvm.pid().get())) {
                    profiler.start(Duration.ofMillis(2));
                    jvm.take(busiest, length);
                    profiler.stop(
                            "flamegraph", run.manifest().addFlame("flame-" + scenario.fileName(contender) + ".html"));
                }
            }
        }
    }

    private Schedule.Turns turnsAt(Point point) {
        if (scenario.quick() || scenario.atFixedRates()) {
            return new Schedule.Turns(scenario.pace().turn(), scenario.pace().turns(), null);
        }
        Duration known =
                rig.server().map(server -> server.workload().slowestCall()).orElse(Duration.ZERO);
        Duration slowest = warmups.values().stream()
                .map(warmup -> warmup.expectedCall(point))
                .reduce(known, BinaryOperator.maxBy(Comparator.naturalOrder()));
        return Schedule.Turns.of(scenario.pace(), rig.longTurn(), slowest);
    }

    private void recordJvms() throws IOException {
        List<Manifest.JvmOfRound> now = warmups.entrySet().stream()
                .map(each -> each.getValue().record(number, each.getKey()))
                .toList();
        run.manifest().replaceJvms(recorded, now);
        recorded = now;
    }

    private <T, R> List<R> together(Collection<T> items, Parallel.Step<T, R> step) throws IOException {
        return Parallel.map(items, step, listener::tick);
    }

    @Override
    public void close() {
        jvms.values().forEach(ContenderJvm::close);
    }
}
