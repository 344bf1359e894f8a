package dev.pgduel.results.summary;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the stored turns of a run into its cells. */
final class Cells {
    private final StoredRun run;
    private final LoadKind load;

    Cells(StoredRun run, LoadKind load) {
        this.run = run;
        this.load = load;
    }

    /** Turns of a round that was cut short are shown, but are no sample, since the others may not have had theirs. */
    private int wholeRounds() {
        return Math.max(1, run.manifest().progress().rounds());
    }

    Stream<Cell> of(Manifest.Entry entry) {
        return run.turns().stream()
                .filter(turn -> turn.contender().equals(entry.label()))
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
