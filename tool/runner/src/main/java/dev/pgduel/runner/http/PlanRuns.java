package dev.pgduel.runner.http;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.adapter.Durations;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.rounds.TurnPlan;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.RunServer;
import dev.pgduel.testbed.probe.ProcessProbe.CpuTimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plays turns by running JMeter's plan, and joins JMeter's results with the echo servers' own meters.
 *
 * <p>Starting the plan takes over a second, so one run of it holds many turns. A {@link Timetable} tells the plan which
 * server to load at each moment of the wall clock. A run whose first request came after its first turn had begun is
 * repeated with a longer lead-in.
 */
final class PlanRuns implements AutoCloseable {

    /** JMeter's own compiler needs about this long, with a core to itself. */
    private static final Duration WARMUP = Duration.ofSeconds(15);

    private static final Duration LEAD_IN = Duration.ofMillis(450);
    private static final Duration LONGEST_LEAD_IN = Duration.ofSeconds(30);

    private final Run run;
    private final Jmeter jmeter;
    private final JtlArchive archive;
    private final @Nullable RunServer database;
    private final StrayReplies strayReplies = new StrayReplies();
    private boolean warm;

    /** The CPU time so far of the processes that serve all contenders. */
    private record Others(long nanos, Optional<CpuTimes> jmeter, Optional<CpuTimes> postgres) {
        /** Their use over a stretch of this length. On a busy core a reading comes late, so it goes by its real time. */
        Turn.OtherUse since(Others earlier, long millis) {
            double share = millis * 1e6 / (nanos - earlier.nanos);
            return new Turn.OtherUse(since(postgres, earlier.postgres, share), since(jmeter, earlier.jmeter, share));
        }

        private static @Nullable Long since(Optional<CpuTimes> now, Optional<CpuTimes> earlier, double share) {
            return now.map(times -> (long) (share * times.nanosSince(earlier.orElseThrow())))
                    .orElse(null);
        }
    }

    PlanRuns(Run run, Scenario scenario, RemoteEngines remotes, @Nullable RunServer database) throws IOException {
        this.run = run;
        this.archive = new JtlArchive(run.folder(), scenario);
        this.jmeter = new Jmeter(run, scenario, remotes);
        this.database = database;
        this.warm = scenario.timing().maxWarmup().compareTo(WARMUP) < 0;
    }

    /** Warms JMeter once, on the first round's servers, with all of them alike. Few threads leave its compiler room. */
    void warm(List<HttpJvm> jvms) throws IOException {
        for (int pass = 0; !warm && pass < 3; pass++) {
            play(
                    jvms,
                    new TurnPlan(
                            Point.ofThreads(pass == 1 ? 20 : 2),
                            Duration.ZERO,
                            WARMUP.dividedBy(4L * jvms.size()),
                            Turn.Kind.SHORT,
                            0),
                    false);
        }
        warm = true;
    }

    long pid() {
        return jmeter.pid();
    }

    void buildDashboard() throws IOException {
        jmeter.close();
        archive.buildDashboard();
    }

    @Override
    public void close() {
        strayReplies.warning().ifPresent(run.manifest()::warn);
        jmeter.close();
    }

    /**
     * Plays a turn on each of these JVMs in order, and returns one turn for each contender. Only measured turns are
     * kept as JTLs.
     */
    synchronized List<Turn> play(List<HttpJvm> order, TurnPlan plan, boolean measured) throws IOException {
        Point point = plan.point();
        Duration length = plan.length();
        boolean summed = plan.isShort();
        jmeter.awaitReady();
        List<HttpJvm> jvms = order.stream().distinct().toList();
        for (Duration leadIn = LEAD_IN.plus(jmeter.clockMargin().multipliedBy(4));
                leadIn.compareTo(LONGEST_LEAD_IN) < 0;
                leadIn = leadIn.multipliedBy(3)) {
            jvms.forEach(HttpJvm::readMeter);
            Timetable timetable = Timetable.of(
                    order.stream().map(HttpJvm::server).toList(),
                    plan.ramp(),
                    length,
                    leadIn,
                    jmeter.clockMargin(),
                    System.currentTimeMillis());
            jmeter.start(timetable, point);
            Map<String, Turn.OtherUse> others = summed ? Map.of() : watchOthers(timetable);
            Path jtl = jmeter.await(timetable);
            if (!startedInTime(jtl, timetable)) {
                continue;
            }
            Map<String, Requests> requests;
            try (JtlArchive.Appender kept = archive.at(point)) {
                requests = Requests.read(jtl, timetable, measured ? kept : (label, line) -> {});
            }
            List<Turn> turns = new ArrayList<>();
            for (HttpJvm jvm : jvms) {
                String label = jvm.server().label();
                Turn turn = jvm.turn(requireNonNull(requests.get(label)), point, timetable, summed);
                turns.add(summed ? turn : turn.withOthers(requireNonNull(others.get(label))));
            }
            countStrayReplies(jvms, timetable, turns, measured);
            return turns;
        }
        throw new RunException("JMeter did not start its requests within " + Durations.format(LONGEST_LEAD_IN)
                + ". Quieten the machine, and check the clocks of any remote engines.");
    }

    /** A cold JMeter may still be loading classes when the first turn begins. The first line is of the request that ended first. */
    private static boolean startedInTime(Path jtl, Timetable timetable) throws IOException {
        try (Stream<String> lines = Files.lines(jtl)) {
            return lines.skip(1)
                    .findFirst()
                    .map(line -> line.split(",", 3))
                    .filter(fields ->
                            Long.parseLong(fields[0]) < timetable.turns().get(0).startMillis())
                    .isPresent();
        }
    }

    /** Reads the CPU of PostgreSQL and JMeter at both ends of each turn. The readings are too coarse for a short one. */
    private Map<String, Turn.OtherUse> watchOthers(Timetable timetable) {
        Map<String, Turn.OtherUse> used = new HashMap<>();
        Others before = readOthersAt(timetable.turns().get(0).startMillis());
        for (Timetable.Slot slot : timetable.turns()) {
            Others after = readOthersAt(slot.endMillis());
            used.put(slot.server().label(), after.since(before, slot.closesMillis() - slot.opensMillis()));
            before = after;
        }
        return used;
    }

    private Others readOthersAt(long epochMillis) {
        run.abort().sleep(Duration.ofMillis(epochMillis - System.currentTimeMillis()));
        return new Others(
                System.nanoTime(),
                jmeter.cpuTimes(),
                Optional.ofNullable(database).flatMap(RunServer::cpuTimes));
    }

    /** The servers are asked in a rehearsal too, so that their code for answering is warm. */
    private void countStrayReplies(List<HttpJvm> jvms, Timetable timetable, List<Turn> turns, boolean measured) {
        for (int i = 0; i < jvms.size(); i++) {
            long stray = jvms.get(i).strayReplies(timetable);
            if (measured) {
                Turn turn = turns.get(i);
                strayReplies.add(turn.contender(), turn.point(), stray, turn.calls());
            }
        }
    }
}
