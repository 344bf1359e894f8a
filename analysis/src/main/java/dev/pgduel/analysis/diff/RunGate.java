package dev.pgduel.analysis.diff;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.Analysis;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Comparisons;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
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

    /** The verdict, with the run's analysis ending in it. */
    public static Diff of(Path folder, Analysis analysis, Limits limits) {
        Side run = Side.ofRun(folder);
        Summary summary = run.summary();
        Map<Limits.Figure, Comparisons> paired = new EnumMap<>(Limits.Figure.class);
        limits.shares()
                .keySet()
                .forEach(figure -> paired.put(
                        figure,
                        Comparisons.of(requireNonNull(run.manifest()), summary.cells(), run.metric(figure), Set.of())));
        List<Change> changes = new ArrayList<>();
        for (Manifest.Entry entry : requireNonNull(run.manifest()).progress().contenders()) {
            if (entry.label().equals(summary.baseline()) || !entry.isRival()) {
                continue;
            }
            for (Point conditions : summary.conditions()) {
                List<Cell> baseline = summary.cellsOf(requireNonNull(summary.baseline()), conditions);
                List<Cell> own = summary.cellsOf(entry.label(), conditions);
                if (own.size() > 1) {
                    changes.add(new Change(
                            run, baseline.get(0).at(conditions), run, own.get(0).at(conditions), paired));
                }
                IntStream.range(0, own.size())
                        .forEach(i -> changes.add(new Change(run, baseline.get(i), run, own.get(i), paired)));
            }
        }
        Gate gate = new Gate(changes, List.of(), limits);
        Diff.Outcome outcome = gate.outcome(true);
        List<String> lines = new ArrayList<>(List.of("The gate against " + summary.baseline()
                + switch (outcome) {
                    case PASSED -> " passed. " + gate.passed();
                    case FAILED -> " failed.";
                    case CANNOT_JUDGE -> " could not judge.";
                }));
        lines.addAll(gate.failures());
        lines.addAll(gate.obstacles());
        return new Diff(
                outcome,
                gate.obstacles(),
                new Analysis(analysis.summary(), analysis.report().endingWith(lines), analysis.extraFiles()));
    }
}
