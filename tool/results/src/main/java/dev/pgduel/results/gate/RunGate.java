package dev.pgduel.results.gate;

import static java.util.stream.Collectors.toSet;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparisons;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Sampling;
import dev.pgduel.results.summary.Summary;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Holds each contender of one run to limits against the baseline. They were measured together, so no drift lies between them. */
public final class RunGate {
    private RunGate() {}

    public static Gate of(StoredRun run, Limits limits) {
        Side side = Side.of(run);
        return new Gate(
                changes(side, run.manifest()),
                List.of(),
                ServiceCheck.of(run.manifest(), side.summary(), limits.ofService()),
                limits);
    }

    /** The gate that a run was made with, if it had one. */
    public static Optional<Gate> stored(StoredRun run) {
        Optional<Limits> limits;
        try {
            limits = Optional.ofNullable(run.manifest().progress().gate()).map(Limits::parse);
        } catch (IllegalArgumentException e) {
            throw new UnusableFileException("The gate in the run's manifest is damaged. Restore it from a copy.", e);
        }
        return limits.map(each -> of(run, each));
    }

    private static List<Change> changes(Side run, Manifest manifest) {
        Summary summary = run.summary();

        Sampling sampling = Sampling.of(manifest, Set.of());
        Map<Metric, Comparisons> paired = new EnumMap<>(Metric.class);
        for (Metric figure : Metric.values()) {
            paired.put(figure, Comparisons.of(summary.cells(), figure, sampling));
        }
        Set<Cell.Round> ofBaseline = summary.cells().stream()
                .filter(cell -> cell.contender().equals(manifest.baseline()))
                .flatMap(cell -> cell.rounds().stream())
                .collect(toSet());
        Comparisons floors = new Comparisons(
                summary.cells(),
                Metric.P99,
                round -> Metric.P99.of(round) > 0 || ofBaseline.contains(round)
                        ? Metric.P99.of(round)
                        : Metric.P50.of(round),
                sampling);

        List<Change> changes = new ArrayList<>();
        for (Manifest.Entry entry : manifest.progress().contenders()) {
            if (entry.label().equals(manifest.baseline()) || !entry.isRival()) {
                continue;
            }
            for (Point conditions : summary.conditions()) {
                List<Cell> baseline = summary.cellsOf(manifest.baseline(), conditions);
                List<Cell> own = summary.cellsOf(entry.label(), conditions);
                // A run that was cut short in its first round may lack some cells.
                if (own.size() != baseline.size()) {
                    continue;
                }
                if (own.size() > 1) {
                    changes.add(new Change(
                            run, baseline.get(0).at(conditions), run, own.get(0).at(conditions), paired, floors));
                }
                IntStream.range(0, own.size())
                        .forEach(i -> changes.add(new Change(run, baseline.get(i), run, own.get(i), paired, floors)));
            }
        }
        return changes;
    }
}
