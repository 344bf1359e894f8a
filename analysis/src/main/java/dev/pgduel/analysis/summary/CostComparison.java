package dev.pgduel.analysis.summary;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a contender's call costs, over what the baseline's does.
 *
 * @param point the conditions; with no threads, it is the comparison over all thread counts
 */
public record CostComparison(
        String contender,
        String baseline,
        @JsonIgnore Point point,
        CostMetric metric,
        Interval ratio,
        Outcome verdict,
        int samples,
        @Nullable Integer moreRounds)
        implements AtPoint {
    /** A verdict on a cost. In JSON it is written in lower case. */
    public enum Outcome {
        LOWER,
        HIGHER,
        EQUIVALENT,
        INCONCLUSIVE;

        private static Outcome of(Verdict verdict) {
            return switch (verdict) {
                case FASTER -> HIGHER;
                case SLOWER -> LOWER;
                case EQUIVALENT -> EQUIVALENT;
                case INCONCLUSIVE -> INCONCLUSIVE;
            };
        }

        public boolean differs() {
            return this == LOWER || this == HIGHER;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Judges each metric as the rate is judged. */
    static List<CostComparison> of(
            Manifest run, List<Cell> cells, String baseline, Set<String> untrusted, LoadKind load) {
        return load.costs().stream()
                .flatMap(metric -> Comparisons.of(run, cells, metric, untrusted).against(baseline).stream()
                        .map(each -> new CostComparison(
                                each.contender(),
                                baseline,
                                each.point(),
                                metric,
                                requireNonNull(each.ratio()),
                                Outcome.of(each.verdict()),
                                each.samples(),
                                each.moreRounds())))
                .toList();
    }

    @JsonProperty
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public @Nullable Integer threads() {
        return point.threads();
    }

    @JsonProperty
    public @Nullable Integer pool() {
        return point.pool();
    }
}
