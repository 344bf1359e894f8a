package dev.pgduel.results.summary;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Measured;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RequestCounts;
import dev.pgduel.results.store.Warning;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Contenders that are compared: in a run of rounds, in another tool's file, or in a diff.
 *
 * @param leads who is fastest, overall and at each thread count
 * @param unpipelinedLeads the same without the contenders that pipeline, where there are any
 * @param places at a fixed rate, the groups of contenders that were not told apart, from the lowest percentile on
 * @param requests the census, which the JSON gets from the causes
 * @param rankedBy the figure that contenders are ranked by, and that {@code --precision} narrows
 */
public record Summary(
        String source,
        @Nullable String baseline,
        List<Cell> cells,
        List<Comparison> comparisons,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Comparison> costs,
        List<Lead> leads,
        List<Lead> unpipelinedLeads,
        List<Footprint> contenders,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Lead> places,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PoolSize> sizing,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<FailedCalls> failedCalls,
        @JsonIgnore List<RequestCounts> requests,
        @JsonUnwrapped @Nullable Causes causes,
        List<Warning> warnings,
        @JsonIgnore LoadKind load,
        Metric rankedBy,
        @JsonIgnore Measured measured,
        @JsonIgnore Trust trust)
        implements Result {

    /**
     * The peak threads and memory of a contender's JVM over the rounds. A user's service also has its mean start-up
     * time, and its CPU by layer.
     */
    public record Footprint(
            String contender,
            boolean pipelined,
            @Nullable Integer peakThreads,
            @Nullable Long residentBytes,
            @Nullable Long startMillis,
            @Nullable Map<String, Double> cpuShares) {}

    /** The summary of another tool's file, or of a diff. */
    public static Summary of(
            String source,
            @Nullable String baseline,
            List<Cell> cells,
            List<Comparison> comparisons,
            List<Lead> leads,
            List<Warning> warnings) {
        return new Summary(
                source,
                baseline,
                cells,
                comparisons,
                List.of(),
                leads,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                warnings,
                new LoadKind.ClosedLoop(),
                Metric.RATE,
                Measured.DRIVERS,
                Trust.NO_DOUBTS);
    }

    /** Makes such a summary with no leads. */
    public static Summary of(
            String source,
            @Nullable String baseline,
            List<Cell> cells,
            List<Comparison> comparisons,
            List<Warning> warnings) {
        return of(source, baseline, cells, comparisons, List.of(), warnings);
    }

    /** The summary of another tool's file, with one more warning. */
    public Summary with(Warning warning) {
        List<Warning> all = Stream.concat(warnings.stream(), Stream.of(warning)).toList();
        return of(source, baseline, cells, comparisons, leads, all);
    }

    public Optional<FailedCalls> failedCallsOf(String contender) {
        return failedCalls.stream()
                .filter(each -> each.contender().equals(contender))
                .findFirst();
    }

    /** A contender's place in the palette, which is the same in every chart. The control has none. */
    public int colour(String label) {
        return label.equals(Manifest.CONTROL) ? -1 : labels().indexOf(label);
    }

    /** The contenders' labels, in the order that gives them their colours. */
    public List<String> labels() {
        return cells.stream().map(Cell::contender).distinct().toList();
    }

    /** The sets of conditions, apart from the threads. */
    public List<Point> conditions() {
        return cells.stream()
                .map(cell -> cell.point().overall())
                .distinct()
                .sorted(Point.ORDER)
                .toList();
    }

    public List<Cell> cellsOf(String contender, Point conditions) {
        return cells.stream()
                .filter(cell -> cell.contender().equals(contender)
                        && cell.point().overall().equals(conditions))
                .toList();
    }

    public Optional<Comparison> comparison(String contender, Point point) {
        return comparisons.stream()
                .filter(each ->
                        each.contender().equals(contender) && each.point().equals(point))
                .findFirst();
    }

    public Optional<Comparison> cost(String contender, Point point, Metric metric) {
        return costs.stream()
                .filter(each ->
                        each.contender().equals(contender) && each.point().equals(point) && each.metric() == metric)
                .findFirst();
    }

    public Optional<Footprint> footprint(String contender) {
        return contenders.stream()
                .filter(each -> each.contender().equals(contender))
                .findFirst();
    }

    public boolean has(Warning.Kind kind) {
        return warnings.stream().anyMatch(warning -> warning.kind() == kind);
    }

    /** The ratio that a comparison is read for, which is that of the figure that ranks the contenders. */
    public @Nullable Interval decidingRatio(Comparison comparison) {
        return rankedBy.isCost()
                ? cost(comparison.contender(), comparison.point(), rankedBy)
                        .map(Comparison::ratio)
                        .orElse(null)
                : comparison.ratio();
    }

    /** How far the widest overall interval reaches from its estimate. */
    public double widestMargin() {
        // A ceiling that played in one round alone has no interval to narrow.
        int rounds = comparisons.stream().mapToInt(Comparison::samples).max().orElse(0);
        return comparisons.stream()
                .filter(comparison -> comparison.threads() == null && (comparison.samples() > 1 || rounds == 1))
                .map(this::decidingRatio)
                .filter(Objects::nonNull)
                .mapToDouble(Interval::margin)
                .max()
                .orElse(Double.POSITIVE_INFINITY);
    }
}
