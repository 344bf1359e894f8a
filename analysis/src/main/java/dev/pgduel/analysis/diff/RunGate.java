package dev.pgduel.analysis.diff;

import static java.util.stream.Collectors.toSet;

import dev.pgduel.analysis.Analysis;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Comparisons;
import dev.pgduel.analysis.summary.CostMetric;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.UnusableFileException;
import dev.pgduel.format.text.Numbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Holds each contender of one run to limits against the baseline. They were measured together, so no drift lies between them. */
public final class RunGate {
    private RunGate() {}

    /** The contenders that more rounds could decide. */
    public static Set<String> open(StoredRun run, Limits limits) {
        return new Gate(changes(run), List.of(), limits).open();
    }

    /** Leads a stored run's analysis with the outcome of its gate, if it has one. */
    public static Analysis lead(Path folder, Analysis analysis) {
        StoredRun run = StoredRun.read(folder);
        Manifest.Progress progress = run.manifest().progress();
        if (progress.gate() == null) {
            return analysis;
        }
        Limits limits;
        try {
            limits = Limits.parse(progress.gate());
        } catch (IllegalArgumentException e) {
            throw new UnusableFileException(
                    "The gate in the manifest of " + folder + " is damaged. Restore it from a copy.");
        }
        return new Gate(changes(run), List.of(), limits)
                .lead(
                        analysis,
                        run.manifest().baseline(),
                        rounds -> Numbers.count(rounds, "more round") + ", or "
                                + Numbers.count(
                                        Math.round(Math.ceil(rounds * progress.seconds() / 60.0 / progress.rounds())),
                                        "minute")
                                + ". Add them with --resume and --max-time");
    }

    /** The verdict of {@code --fail-over}, with the run's analysis ending in it. */
    public static Diff of(Path folder, Analysis analysis, Limits limits) {
        StoredRun run = StoredRun.read(folder);
        List<Change> changes = changes(run);
        Regressions past = new Regressions(changes, List.of(), limits);
        List<String> lines = past.verdict(run.manifest().baseline(), new Gate(changes, List.of(), limits));
        return new Diff(
                past.outcome(true),
                past.obstacles(),
                new Analysis(analysis.summary(), analysis.report().endingWith(lines), analysis.extraFiles()));
    }

    private static List<Change> changes(StoredRun stored) {
        Side run = Side.of(stored);
        Summary summary = run.summary();
        Manifest manifest = stored.manifest();
        Map<Limits.Figure, Comparisons> paired = new EnumMap<>(Limits.Figure.class);
        for (Limits.Figure figure : Limits.Figure.values()) {
            paired.put(figure, Comparisons.of(manifest, summary.cells(), run.metric(figure), Set.of()));
        }
        Set<Cell.Round> ofBaseline = summary.cells().stream()
                .filter(cell -> cell.contender().equals(manifest.baseline()))
                .flatMap(cell -> cell.rounds().stream())
                .collect(toSet());
        Comparisons floors = Comparisons.of(
                manifest,
                summary.cells(),
                round -> CostMetric.P99.of(round) > 0 || ofBaseline.contains(round)
                        ? CostMetric.P99.of(round)
                        : CostMetric.P50.of(round),
                Set.of());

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
