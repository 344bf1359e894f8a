package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.run.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** The warm JVMs of one round. It gives them their measured turns, and stores those. */
final class Stage {
    final List<Point> points;
    final Rig rig;
    final Run run;
    final Random random;
    final RoundListener listener;
    private final Map<String, ContenderJvm> jvms;
    private final Map<String, Warmup> warmups;
    private final List<Turn> turns = new ArrayList<>();

    /** One contender at one point. */
    record Cell(String contender, Point point) {
        static Cell of(Turn turn) {
            return new Cell(turn.contender(), turn.point());
        }
    }

    Stage(
            List<Point> points,
            Map<String, ContenderJvm> jvms,
            Map<String, Warmup> warmups,
            Rig rig,
            Run run,
            RoundListener listener,
            Random random) {
        this.points = points;
        this.jvms = jvms;
        this.warmups = warmups;
        this.rig = rig;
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

    Warmup warmup(String label) {
        return requireNonNull(warmups.get(label));
    }

    /** The turns that have been stored. */
    List<Turn> turns() {
        return turns;
    }

    /** The slowest of any contender's calls at a point that matter, as far as the trial and the warm-up have shown them. */
    Duration slowestCall(Point point) {
        Duration known =
                rig.server().map(server -> server.workload().slowestCall()).orElse(Duration.ZERO);
        return warmups.values().stream()
                .map(warmup -> warmup.slowestCall(point))
                .reduce(known, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    /** Gives every cell its turns. A cell in which no call ends is no result. */
    void play(Function<Point, Schedule.Turns> turnsAt) throws IOException {
        play(points, turnsAt);
    }

    void play(List<Point> some, Function<Point, Schedule.Turns> turnsAt) throws IOException {
        Map<Point, Schedule.Turns> plan = new LinkedHashMap<>();
        some.forEach(point -> plan.put(point, turnsAt.apply(point)));
        List<Schedule.Series> schedule = Schedule.of(contenders(), plan, rig.summedTurns(), random);
        Duration total = schedule.stream().map(this::time).reduce(Duration.ZERO, Duration::plus);
        Duration done = Duration.ZERO;
        boolean isFirst = turns.isEmpty();
        for (Schedule.Series series : schedule) {
            listener.measuring(isFirst ? done : total, total);
            play(series);
            done = done.plus(time(series));
        }
        turns.stream()
                .collect(groupingBy(Cell::of, LinkedHashMap::new, toList()))
                .forEach((cell, own) -> {
                    if (own.stream().allMatch(turn -> turn.calls() + turn.errorCount() == 0)) {
                        throw new RunException("No call of " + cell.contender()
                                + " ended while it was being measured at "
                                + Numbers.count(requireNonNull(cell.point().threads()), "thread")
                                + ", so it has no rate. Give a longer --turn.");
                    }
                });
    }

    /** Plays a series without storing it. */
    List<Turn> rehearse(Schedule.Series series) throws IOException {
        return rig.play(series, jvms);
    }

    /** Plays a series, and stores its turns. */
    List<Turn> play(Schedule.Series series) throws IOException {
        List<Turn> played =
                rehearse(series).stream().map(turn -> turn.as(series.kind())).toList();
        for (Turn turn : played) {
            store(turn);
        }
        return played;
    }

    private Duration time(Schedule.Series series) {
        return series.length()
                .plus(rig.turnOverhead(series.length()))
                .multipliedBy(series.contenders().size());
    }

    void store(Turn turn) throws IOException {
        turns.add(turn);
        run.folder().append(turn);
    }

    /** Takes the turns of a point out of the run, to measure it again. */
    void withdraw(Point point) throws IOException {
        int round = turns.get(0).round();
        turns.removeIf(turn -> turn.point().equals(point));
        run.folder()
                .setAside(
                        "too-short",
                        turn -> turn.round() == round && turn.point().equals(point));
    }
}
