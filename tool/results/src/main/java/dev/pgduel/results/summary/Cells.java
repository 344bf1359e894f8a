package dev.pgduel.results.summary;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Turns the stored turns of a run into its cells. */
final class Cells {
    /** The rates of short and long turns disagree if they are this many times apart. */
    private static final double APART = 1.1;

    private final StoredRun run;
    private final LoadKind load;

    /** The points at which only the long turns count. */
    private final Set<Point> longOnly;

    Cells(StoredRun run, LoadKind load) {
        this.run = run;
        this.load = load;
        this.longOnly = run.turns().stream()
                .filter(turn -> turn.point().rate() == null && turn.round() <= wholeRounds())
                .collect(groupingBy(turn -> List.of(turn.contender(), turn.point())))
                .values()
                .stream()
                .filter(Cells::disagree)
                .map(cell -> cell.get(0).point())
                .collect(toCollection(() -> new TreeSet<>(Point.ORDER)));
    }

    /** Turns of a round that was cut short are shown, but are no sample, since the others may not have had theirs. */
    private int wholeRounds() {
        return Math.max(1, run.manifest().progress().rounds());
    }

    /**
     * Every turn starts with all connections free, so short ones overstate the rate where a few calls are far slower
     * than the rest. That shows in every round, which a stall of the machine does not.
     */
    private static boolean disagree(List<Turn> cell) {
        Collection<List<Turn>> rounds =
                cell.stream().collect(groupingBy(Turn::round)).values();
        return rounds.size() > 1
                && rounds.stream().allMatch(round -> {
                    DoubleSummaryStatistics brief = rates(round, Turn.Kind.SHORT);
                    DoubleSummaryStatistics lasting = rates(round, Turn.Kind.LONG);
                    return brief.getCount() > 0 && lasting.getCount() > 0 && brief.getMin() > APART * lasting.getMax();
                });
    }

    private static DoubleSummaryStatistics rates(List<Turn> turns, Turn.Kind kind) {
        return turns.stream()
                .filter(turn -> turn.kind() == kind)
                .mapToDouble(Turn::perSecond)
                .summaryStatistics();
    }

    Optional<Warning> warning() {
        return longOnly.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Warning(
                                Warning.Kind.TURNS_DISAGREE,
                                "With "
                                        + Numbers.list(longOnly.stream()
                                                .map(Point::threads)
                                                .distinct()
                                                .toList())
                                        + " threads, short measurements overstated a rate in every round, so only the long ones count there. Give --turn 1s for narrower intervals."));
    }

    Stream<Cell> of(Manifest.Entry entry) {
        return run.turns().stream()
                .filter(turn -> turn.contender().equals(entry.label()))
                .filter(turn -> turn.kind() != Turn.Kind.SHORT || !longOnly.contains(turn.point()))
                .collect(groupingBy(load::cellOf, () -> new TreeMap<>(Point.ORDER), toList()))
                .entrySet()
                .stream()
                .map(cell -> cell(entry, cell.getKey(), cell.getValue()));
    }

    private Cell cell(Manifest.Entry entry, Point point, List<Turn> all) {
        boolean byJmeter = run.manifest().timedByJmeter();
        // JMeter does not time a request's wait to be sent, so it has no latency once it is behind its schedule.
        boolean untimed = byJmeter
                && point.rate() != null
                && all.stream().anyMatch(turn -> FixedRates.wasLate(turn) || !turn.keptUp());
        List<Cell.Round> rounds = new ArrayList<>();
        List<Turn> shown = new ArrayList<>();
        all.stream()
                .map(turn -> untimed ? turn.untimed() : turn)
                .collect(groupingBy(Turn::round, TreeMap::new, toList()))
                .forEach((round, turns) -> {
                    List<Turn> counted = load.counted(turns);
                    Figures figures = Figures.of(counted);
                    shown.addAll(counted);
                    if (round <= wholeRounds()) {
                        rounds.add(new Cell.Round(
                                round, load.perSecond(counted), null, byJmeter ? figures.timedByJmeter() : figures));
                    }
                });
        boolean isTarget = entry.name().equals(Manifest.TARGET);
        Integer pool = entry.pool() != null
                ? entry.pool()
                : isTarget || entry.name().equals(Manifest.NO_DATABASE) ? null : point.pool();
        Cell cell = Cell.ofRounds(entry.label(), point, pool, Figures.of(shown), rounds);
        cell = isTarget ? cell.withoutInterval() : cell;
        return Starvation.isIn(cell) ? cell.withoutPercentiles() : cell;
    }
}
