package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.Parallel;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;

/** The JVMs of one round, once they are warm. A {@link Measurement} uses this to play turns, each of which is stored. */
final class WarmJvms {

    final List<Point> points;
    final LoadGenerator loadGenerator;
    final Run run;
    final Random random;
    final RoundListener listener;

    /** Warms a JVM whose process is new. */
    private final Parallel.Task<WarmingJvm, ?> onRestart;

    private final Planner planner;
    private final Map<String, ContenderJvm> jvms;
    private final Map<String, WarmingJvm> warmed;
    private final List<Turn> turns = new ArrayList<>();

    /** One contender at one point. */
    record Cell(String contender, Point point) {

        static Cell of(Turn turn) {
            return new Cell(turn.contender(), turn.point());
        }
    }

    WarmJvms(
            Scenario scenario,
            List<Point> points,
            Map<String, WarmingJvm> warmed,
            LoadGenerator loadGenerator,
            Run run,
            RoundListener listener,
            Random random,
            Parallel.Task<WarmingJvm, ?> onRestart) {
        this.onRestart = onRestart;
        this.points = points;
        this.planner = new Planner(
                scenario.timing(),
                loadGenerator.longTurn(),
                scenario.quick(),
                loadGenerator.hasSeveralCores(
                        scenario, requireNonNull(points.get(0).cores())));
        this.jvms = new LinkedHashMap<>();
        warmed.forEach((label, each) -> jvms.put(label, each.jvm()));
        this.warmed = warmed;
        this.loadGenerator = loadGenerator;
        this.run = run;
        this.listener = listener;
        this.random = random;
    }

    List<String> contenders() {
        return List.copyOf(jvms.keySet());
    }

    ContenderJvm jvm(String label) {
        return requireNonNull(jvms.get(label));
    }

    /** Returns a contender's JVM, for turns that are not measured. */
    WarmingJvm unmeasured(String label) {
        return requireNonNull(warmed.get(label));
    }

    /** The turns that have been stored. */
    List<Turn> turns() {
        return turns;
    }

    /** The slowest of any contender's calls at a point that matter, as far as the trial and the warm-up have shown them. */
    Duration slowestCall(Point point) {
        return warmed.values().stream()
                .map(each -> each.slowestCall(point))
                .reduce(
                        loadGenerator
                                .sql()
                                .map(sql -> sql.workload().slowestCall())
                                .orElse(Duration.ZERO),
                        BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    /** The full speed of the slowest contender at a point, in calls a second. */
    double capacity(Point point) {
        return warmed.values().stream()
                .mapToDouble(each -> each.capacity(point))
                .min()
                .orElseThrow();
    }

    Planner.Turns plan(Point point, double capacity) {
        return planner.at(point, slowestCall(point), capacity);
    }

    /** Plays the planned turns, and reports the time played and the time planned. It fails the run if a cell ends no call. */
    List<Turn> play(List<String> contenders, List<Planner.Turns> plan, BiConsumer<Duration, Duration> progress)
            throws IOException {
        List<Schedule.Series> schedule = Schedule.of(contenders, plan, loadGenerator.blocksInSeries(), random);
        Duration total = schedule.stream().map(this::time).reduce(Duration.ZERO, Duration::plus);
        Duration done = Duration.ZERO;
        int first = turns.size();
        Map<Cell, List<Turn>> unstored = new LinkedHashMap<>();
        try {
            for (Schedule.Series series : schedule) {
                progress.accept(done, total);
                for (Turn turn : loadGenerator.play(series, jvms)) {
                    if (series.turn().isShort()) {
                        unstored.computeIfAbsent(Cell.of(turn), absent -> new ArrayList<>())
                                .add(turn);
                    } else {
                        store(turn.as(series.turn().kind()));
                    }
                }
                done = done.plus(time(series));
            }
        } finally {
            // A cell's short turns are one line of the stored run, even if the round was cut short.
            for (List<Turn> own : unstored.values()) {
                store(Turn.sum(own));
            }
        }
        List<Turn> played = List.copyOf(turns.subList(first, turns.size()));
        played.stream()
                .collect(groupingBy(Cell::of, LinkedHashMap::new, toList()))
                .forEach((cell, own) -> {
                    if (own.stream().allMatch(turn -> turn.calls() + turn.errorCount() == 0)) {
                        throw new RunException("No call of " + cell.contender()
                                + " ended while it was being measured at "
                                + Numbers.count(requireNonNull(cell.point().threads()), "thread")
                                + ", so it has no rate. Give a longer --turn.");
                    }
                });
        return played;
    }

    private Duration time(Schedule.Series series) {
        return loadGenerator
                .timeOf(series.turn())
                .multipliedBy(series.contenders().size());
    }

    void store(Turn turn) throws IOException {
        turns.add(turn);
        run.folder().append(turn);
    }

    /** Gives a contender a pool of this point's size. */
    void reopen(String label, Point point) throws IOException {
        Optional<Long> before = jvm(label).pid();
        jvm(label).reopen(point);
        if (!jvm(label).pid().equals(before)) {
            onRestart.on(unmeasured(label));
        }
    }
}
