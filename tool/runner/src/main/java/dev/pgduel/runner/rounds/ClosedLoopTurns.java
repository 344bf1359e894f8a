package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.scenario.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Measures a closed loop in short and long turns. Every turn starts with all connections free, so short ones overstate
 * the rate where a few calls are far slower than the rest. Each cell's short turns are therefore held to its long one.
 */
final class ClosedLoopTurns implements Measurement {
    /** However quiet the machine, a smaller gap between the two rates is not worth measuring again for. */
    private static final double LEAST_GAP = Math.log(1.1);

    private static final double DEVIATIONS = 3;

    /** One stall of the machine can spoil a long turn, so a gap must show in so many more looks. */
    private static final int LOOKS = 2;

    private static final int TURNS_PER_LOOK = 10;

    private final Scenario scenario;

    /** For the points whose turns have proved too short, the slowest call that later rounds allow for. */
    private final Map<Point, Duration> learned = new HashMap<>();

    ClosedLoopTurns(Scenario scenario) {
        this.scenario = scenario;
    }

    @Override
    public void measure(Stage stage) throws IOException {
        stage.play(point -> turnsAt(stage, point));
        Map<Stage.Cell, List<Turn>> cells =
                stage.turns().stream().collect(groupingBy(Stage.Cell::of, LinkedHashMap::new, toList()));
        double allowed = Math.max(LEAST_GAP, DEVIATIONS * spread(cells.values()));
        for (Map.Entry<Stage.Cell, List<Turn>> cell : cells.entrySet()) {
            Point point = cell.getKey().point();
            double gap = gap(
                    cell.getValue(),
                    cell.getValue().stream()
                            .filter(turn -> turn.kind() == Turn.Kind.LONG)
                            .toList());
            // The rate of a JVM that is still warming moves by itself, and the run says so.
            boolean warm = stage.warmup(cell.getKey().contender()).isWarm();
            if (warm
                    && Math.abs(gap) > allowed
                    && !learned.containsKey(point)
                    // One more long turn is cheap, and clears most gaps, which come from a stall or a compilation.
                    && gap(cell.getValue(), longTurn(stage, cell.getKey())) / Math.copySign(allowed, gap) > 1
                    && isConfirmed(stage, cell.getKey(), Math.copySign(allowed, gap))) {
                stage.run.say("Short and long measurements of " + cell.getKey().contender()
                        + " disagree on its rate at " + Numbers.count(requireNonNull(point.threads()), "thread")
                        + ", so all are measured there again, for longer at a time.");
                stage.withdraw(point);
                stage.play(List.of(point), same -> turnsAt(stage, point));
            }
        }
    }

    private Schedule.Turns turnsAt(Stage stage, Point point) {
        Duration slowest =
                Collections.max(List.of(stage.slowestCall(point), learned.getOrDefault(point, Duration.ZERO)));
        return scenario.quick()
                ? Schedule.Turns.asAsked(scenario.pace())
                : Schedule.Turns.of(scenario.pace(), stage.rig.longTurn(), slowest);
    }

    /** Takes both kinds of turn again, close together. Where the gap stays past its bound, it learns how long they must be. */
    private boolean isConfirmed(Stage stage, Stage.Cell cell, double bound) throws IOException {
        Schedule.Turns turns = turnsAt(stage, cell.point());

        // A long turn holds twenty of the slowest calls, so this makes it at least four times as long.
        Duration slowest = requireNonNull(turns.latencyTurn()).dividedBy(5);
        List<String> order = Collections.nCopies(TURNS_PER_LOOK, stage.contenders()).stream()
                .flatMap(List::stream)
                .toList();
        for (int look = 0; look < LOOKS; look++) {
            List<Turn> brief =
                    stage.rehearse(new Schedule.Series(cell.point(), turns.length(), Turn.Kind.SHORT, order)).stream()
                            .filter(turn -> turn.contender().equals(cell.contender()))
                            .toList();
            if (gap(brief, longTurn(stage, cell)) / bound <= 1) {
                return false;
            }
            slowest =
                    Collections.max(List.of(slowest, stage.jvm(cell.contender()).latestDrain()));
        }
        learned.put(cell.point(), slowest);
        return true;
    }

    private List<Turn> longTurn(Stage stage, Stage.Cell cell) throws IOException {
        Duration length = requireNonNull(turnsAt(stage, cell.point()).latencyTurn());
        return stage.rehearse(new Schedule.Series(cell.point(), length, Turn.Kind.LONG, List.of(cell.contender())));
    }

    /** The logarithm of the short turns' rate over the long turn's, or 0 where there is no long one. */
    private static double gap(List<Turn> turns, List<Turn> longOnes) {
        return longOnes.isEmpty() ? 0 : StatUtils.mean(shortLogs(turns)) - log(longOnes.get(0));
    }

    /** The usual standard deviation among one cell's sums of short turns, which holds the machine's drift. */
    private static double spread(Collection<List<Turn>> cells) {
        return Math.sqrt(cells.stream()
                .map(ClosedLoopTurns::shortLogs)
                .filter(logs -> logs.length > 1)
                .mapToDouble(StatUtils::variance)
                .average()
                .orElse(0));
    }

    private static double[] shortLogs(List<Turn> turns) {
        return turns.stream()
                .filter(turn -> turn.kind() == Turn.Kind.SHORT)
                .mapToDouble(ClosedLoopTurns::log)
                .toArray();
    }

    private static double log(Turn turn) {
        return Math.log1p(turn.perSecond());
    }

    @Override
    public boolean saturates() {
        return true;
    }
}
