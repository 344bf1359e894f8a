package dev.pgduel.analysis.summary;

import static java.util.Objects.requireNonNullElse;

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
        if (!progress.finished()) {
            warnings.add(new Warning(
                    Warning.Kind.INCOMPLETE,
                    "The run did not finish. "
                            + requireNonNullElse(progress.failure(), "It was killed, or is still going.")
                            + " Every window that was written is shown: "
                            + Numbers.plain(run.windows().size()) + " in all."));
        }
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
        return new Summary(
                Summary.FORMAT,
                run.stored().manifest().command().toString(),
                null,
                cells,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                diagnosis,
                List.of(),
                warnings);
    }
}
