package dev.pgduel.results.summary;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Point;
import org.jspecify.annotations.Nullable;

/**
 * A contender's figure over the baseline's.
 *
 * @param point the conditions; with no threads, it is the comparison over all thread counts
 * @param ratio null in a smoke test
 * @param moreRounds for an inconclusive one, how many more rounds would likely settle it
 * @param crossover for an overall one, whether the contender is better at one thread count and worse at another
 */
public record Comparison(
        String contender,
        String baseline,
        @JsonIgnore Point point,
        Metric metric,
        @Nullable Interval ratio,
        Verdict verdict,
        int samples,
        @Nullable Integer moreRounds,
        @Nullable Regression regression,
        @Nullable Boolean crossover)
        implements AtPoint {

    /** The least-squares line of the contender's rates on the baseline's. Its slope is not a ratio. */
    public record Regression(double slope, double intercept) {}

    public Comparison with(Regression line) {
        return new Comparison(contender, baseline, point, metric, ratio, verdict, samples, moreRounds, line, crossover);
    }

    /** Returns this comparison with the verdict of another of the same pair, which may be the other way round. */
    Comparison judgedAs(Comparison other) {
        Verdict same = other.contender.equals(contender) ? other.verdict : other.verdict.reversed();
        return same == verdict
                ? this
                : new Comparison(
                        contender,
                        baseline,
                        point,
                        metric,
                        ratio,
                        same,
                        samples,
                        other.moreRounds,
                        regression,
                        crossover);
    }

    Comparison withoutRatio() {
        return new Comparison(
                contender, baseline, point, metric, null, Verdict.INCONCLUSIVE, samples, null, null, null);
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

    public Comparison at(Point other) {
        return new Comparison(
                contender, baseline, other, metric, ratio, verdict, samples, moreRounds, regression, crossover);
    }

    Comparison withCrossover(boolean found) {
        return new Comparison(
                contender, baseline, point, metric, ratio, verdict, samples, moreRounds, regression, found);
    }

    public boolean dependsOnLoad() {
        return Boolean.TRUE.equals(crossover);
    }

    /** The verdict as a report gives it. */
    public String inWords() {
        return dependsOnLoad() ? "depends on load" : verdict.toString();
    }

    /** Whether this is the same contender's comparison at one of an overall one's thread counts. */
    public boolean isPartOf(Comparison overall) {
        return threads() != null
                && contender.equals(overall.contender)
                && point.overall().equals(overall.point);
    }
}
