package dev.pgduel.results.gate;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.RunSummary;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.summary.Trust;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The old or the new results of a diff.
 *
 * @param manifest null unless they are a run
 */
public record Side(Summary summary, @Nullable Manifest manifest) {
    public static Side of(StoredRun run) {
        return new Side(RunSummary.of(run, null), run.manifest());
    }

    /** Why a contender's figures cannot be judged, if they cannot. */
    Optional<Trust.Doubt> doubt(Cell cell) {
        return summary.trust().againstGating(cell.contender());
    }

    /** JMeter counts failed samples among its calls and in its throughput. No other source does. */
    private boolean countsErrorsAsCalls() {
        return summary.source().equals("jtl");
    }

    /** The calls that were made, whether they failed or not. */
    long attempts(Figures figures) {
        return requireNonNullElse(figures.calls(), 0L)
                + (countsErrorsAsCalls() ? 0 : requireNonNullElse(figures.errors(), 0L));
    }

    /** A round's figure, or 0 where it lacks that. The rate is that of the calls that succeeded. */
    public ToDoubleFunction<Cell.Round> figure(Metric metric) {
        return switch (metric) {
            case RATE -> round -> round.speed() * (countsErrorsAsCalls() ? 1 - errorShare(round.figures()) : 1);
            case ERRORS -> round -> errorShare(round.figures());
            default -> metric::of;
        };
    }

    public double errorShare(Figures figures) {
        return requireNonNullElse(figures.errors(), 0L) / (double) Math.max(1, attempts(figures));
    }

    /** Returns the name of this source's samples, such as "rounds". */
    public String samples() {
        return manifest != null
                ? "whole rounds"
                : switch (summary.source()) {
                    case "jmh-file" -> "forks, in JMH's JSON";
                    case "table" -> "rows";
                    default -> "separate tests, in a folder";
                };
    }
}
