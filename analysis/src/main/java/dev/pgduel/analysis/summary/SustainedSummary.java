package dev.pgduel.analysis.summary;

import dev.pgduel.analysis.diagnosis.Diagnosis;
import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.SustainedRun;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.List;

/** Computes the summary of a sustained run. Its legs are never compared. */
public final class SustainedSummary {
    private SustainedSummary() {}

    public static Summary of(SustainedRun run) {
        Diagnosis diagnosis = Diagnosis.of(run);
        Manifest.Progress progress = run.stored().manifest().progress();
        List<Warning> warnings = new ArrayList<>(progress.warnings());
        RunWarnings.incomplete(progress, Numbers.count(run.windows().size(), "window"))
                .ifPresent(warnings::add);
        if (run.cutOff()) {
            warnings.add(new Warning(Warning.Kind.TRUNCATED, "The last line of a file was cut off, and is left out."));
        }
        List<Cell> cells = diagnosis.legs().stream()
                .map(leg -> new Cell(
                        leg.contender(),
                        Point.NONE,
                        null,
                        Interval.point(leg.perSecond()),
                        new Figures(leg.rows(), leg.errors(), Latency.NONE, Figures.Cost.NONE),
                        null,
                        List.of()))
                .toList();
        return Summary.of(
                run.stored().manifest().command().toString(),
                null,
                cells,
                List.of(),
                List.of(),
                diagnosis,
                List.of(),
                warnings);
    }
}
