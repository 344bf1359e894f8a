package dev.pgduel.results.gate;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.RunSummary;
import dev.pgduel.results.summary.RunWarnings;
import dev.pgduel.results.summary.Summary;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The old or the new results of a diff.
 *
 * @param manifest null unless they are a run
 * @param untrusted why some contenders' figures cannot be judged, by their labels
 */
public record Side(Summary summary, @Nullable Manifest manifest, Map<String, String> untrusted) {

    private static final String CONTROL_DIFFERS =
            "its control differs from its baseline. Repeat it on a quieter machine";

    public static Side of(StoredRun run) {
        Summary summary = RunSummary.of(run, null);
        Map<String, String> untrusted = new HashMap<>();
        RunWarnings.stillWarming(run)
                .forEach(
                        label -> untrusted.put(label, "it was still warming when it was measured. Raise --max-warmup"));
        summary.labels().forEach(label -> {
            if (run.manifest().quick()) {
                untrusted.put(label, "it is a smoke test. Run it without --quick");
            } else if (summary.has(Warning.Kind.MISSING_TURNS)) {
                untrusted.put(label, "measurements are missing from it. Restore " + StoredRun.TURNS);
            } else if (summary.has(Warning.Kind.SAME_JVM)) {
                untrusted.put(label, "a --target is the same JVM in every round. Let pgduel http start the servers");
            } else if (summary.has(Warning.Kind.DIFFERENT_STATUSES)) {
                untrusted.put(label, "its contenders answer a request with different statuses. Make them answer alike");
            } else if (summary.has(Warning.Kind.CONTROL_DIFFERS)) {
                untrusted.putIfAbsent(label, CONTROL_DIFFERS);
            }
        });
        return new Side(summary, run.manifest(), untrusted);
    }

    /** Whether more rounds would leave a contender untrusted. A control that differs by chance does not go on differing. */
    boolean isSpoilt(String label) {
        return !untrusted.getOrDefault(label, CONTROL_DIFFERS).equals(CONTROL_DIFFERS);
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
