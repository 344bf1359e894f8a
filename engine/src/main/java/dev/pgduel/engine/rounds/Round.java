package dev.pgduel.engine.rounds;

import static java.util.Objects.requireNonNull;

import dev.pgduel.engine.process.Parallel;
import dev.pgduel.engine.process.Profiler;
import dev.pgduel.engine.run.Run;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Point;
import dev.pgduel.format.Turn;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** One fresh JVM for each contender: started, warmed, and then measured in turns. */
final class Round implements AutoCloseable {
    private static final int CALLS_PER_TURN = 20;

    private static final Duration PROFILED = Duration.ofSeconds(5);

    private final Map<Schedule.Slot, RateSearch> searches = new HashMap<>();
    private final int number;
    private final Scenario scenario;
    private final Rig rig;
    private final Run run;
    private final RoundListener listener;
    private final Clock clock;
    private final List<Turn> turns = new ArrayList<>();
    private final Map<String, ContenderJvm> jvms = new LinkedHashMap<>();
    private final Map<String, Warmup> warmups = new LinkedHashMap<>();

    Round(int number, Scenario scenario, Rig rig, Run run, RoundListener listener, Clock clock) {
        this.number = number;
        this.scenario = scenario;
        this.rig = rig;
        this.run = run;
        this.listener = listener;
        this.clock = clock;
    }

    /** Gives the measured turns, each of which has been stored. */
    List<Turn> play(Random random) throws IOException {
        start();
        warm(random);
        measure(random);
        if (scenario.flame() && number == 1) {
            profile();
        }
        together(jvms.values(), jvm -> {
            jvm.finish();
            return jvm;
        });
        return turns;
    }

    private void start() throws IOException {
        listener.preparing("starting " + scenario.contenders().size() + " JVMs");
        for (Contender contender : scenario.contenders()) {
            ContenderJvm jvm = rig.start(contender, number);
            jvms.put(contender.label(), jvm);
            warmups.put(contender.label(), new Warmup(jvm, scenario, rig.warmup(), clock));
        }
        together(jvms.values(), ContenderJvm::awaitReady).forEach(run.manifest()::addContender);
        run.manifest().save();
    }

    private void warm(Random random) throws IOException {
        listener.preparing("warming all JVMs together");
        together(warmups.values(), warmup -> {
            warmup.prime();
            return warmup;
        });
        for (String label : Schedule.shuffled(List.copyOf(warmups.keySet()), random)) {
            requireNonNull(warmups.get(label)).settle(() -> listener.preparing("warming " + label));
        }
        Duration target = scenario.p99();
        for (Map.Entry<String, Warmup> warmup : warmups.entrySet()) {
            for (Point point : scenario.points()) {
                if (target != null) {
                    searches.put(
                            new Schedule.Slot(warmup.getKey(), point),
                            warmup.getValue().search(point, target));
                }
            }
        }
        recordJvms();
        for (ContenderJvm jvm : jvms.values()) {
            jvm.endWarmup();
        }
    }

    private void measure(Random random) throws IOException {
        List<Schedule.Slot> slots = Schedule.of(
                List.copyOf(jvms.keySet()), scenario.points(), scenario.pace().turns(), random);
        rig.server().ifPresent(WorkloadServer::takeDelays); // Forgets the warm-up's.
        for (int i = 0; i < slots.size(); i++) {
            listener.measuring(i, slots.size());
            Schedule.Slot slot = slots.get(i);
            RateSearch search = searches.get(slot);
            Point point = search == null ? slot.point() : slot.point().withRate(search.rate());
            Turn turn = requireNonNull(jvms.get(slot.contender())).take(point, length(point));
            turns.add(turn);
            run.folder().append(turn);
            if (search != null) {
                search.learn(turn);
            }
        }
        rig.server().ifPresent(server -> run.manifest().setDelays(server.takeDelays()));
        recordJvms();
    }

    private void profile() throws IOException {
        Point busiest = scenario.points().get(scenario.points().size() - 1);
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

    /** The same for every contender at a point: long enough for the slowest of them. */
    private Duration length(Point point) {
        Duration slowest = warmups.values().stream()
                .map(warmup -> warmup.expectedCall(point))
                .max(Duration::compareTo)
                .orElseThrow();
        Duration known =
                rig.server().map(server -> server.workload().slowestCall()).orElse(Duration.ZERO);
        Duration needed = Collections.max(List.of(slowest, known))
                .multipliedBy(CALLS_PER_TURN)
                .truncatedTo(ChronoUnit.MILLIS);
        return scenario.quick() || point.rate() != null
                ? scenario.pace().turn()
                : Collections.max(List.of(scenario.pace().turn(), needed));
    }

    private void recordJvms() throws IOException {
        run.manifest()
                .setJvms(
                        number,
                        warmups.entrySet().stream()
                                .map(each -> each.getValue().record(number, each.getKey()))
                                .toList());
    }

    private <T, R> List<R> together(Collection<T> items, Parallel.Step<T, R> step) throws IOException {
        return Parallel.map(items, step, listener::tick);
    }

    @Override
    public void close() {
        jvms.values().forEach(ContenderJvm::close);
    }
}
