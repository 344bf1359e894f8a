package dev.pgduel.results.summary;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.results.diagnosis.Diagnosis;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.SustainedRun;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;

/** The legs of a sustained run, with what slowed each. They are never compared. */
public record SustainedResult(
        String source, List<Cell> cells, @JsonUnwrapped Diagnosis diagnosis, List<Warning> warnings) implements Result {
    public static SustainedResult of(SustainedRun run) {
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
        return new SustainedResult(run.stored().manifest().command().toString(), cells, diagnosis, warnings);
    }
}
