package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Point;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * One contender under one set of conditions.
 *
 * @param point the conditions that were asked for, which cells are compared by
 * @param pool the pool that the contender really had
 * @param score the row of a JMH file that this cell stands for
 */
public record Cell(
        String contender,
        @JsonIgnore Point point,
        @Nullable Integer pool,
        @Nullable Interval perSecond,
        @JsonUnwrapped Figures figures,
        @JsonUnwrapped @Nullable Score score,
        List<Round> rounds)
        implements AtPoint {

    /** One sample of a cell: a round, a JMH fork or a table's row. It has a rate, or else a mean time. */
    public record Round(
            int round,
            @Nullable Double perSecond,
            @Nullable Double score,
            @JsonUnwrapped Figures figures) {
        /** A number that is larger for a faster contender. */
        public double speed() {
            return perSecond != null
                    ? perSecond
                    : 1e6 / requireNonNull(figures.latency().meanMicros());
        }
    }

    /** A JMH result in the file's own terms. */
    public record Score(
            String benchmark,
            String mode,
            Map<String, String> params,
            double score,
            @Nullable Double scoreError,
            String unit,
            @Nullable String jvm) {}

    /** A cell whose rate is estimated from its rounds. */
    public static Cell ofRounds(
            String contender, Point point, @Nullable Integer pool, Figures figures, List<Round> rounds) {
        Interval rate = rounds.isEmpty()
                ? null
                : Interval.ofSamples(rounds.stream().mapToDouble(Round::speed).toArray());
        return new Cell(contender, point, pool, rate, figures, null, rounds);
    }

    @JsonProperty(index = 1)
    public @Nullable Integer threads() {
        return point.threads();
    }

    Cell withoutPercentiles() {
        return new Cell(
                contender,
                point,
                pool,
                perSecond,
                figures.withoutPercentiles(),
                score,
                rounds.stream()
                        .map(round -> new Round(
                                round.round, round.perSecond, round.score, round.figures.withoutPercentiles()))
                        .toList());
    }

    Cell withoutInterval() {
        return new Cell(
                contender,
                point,
                pool,
                perSecond == null ? null : Interval.point(perSecond.estimate()),
                figures,
                score,
                rounds);
    }

    /** The geometric mean of a metric over the rounds, so that two cells' figures have the ratio that is reported. It is null if a round lacks the figure. */
    public @Nullable Double mean(Metric metric) {
        double[] values = rounds.stream().mapToDouble(metric::of).toArray();
        return values.length > 0 && Arrays.stream(values).allMatch(value -> value > 0)
                ? Double.valueOf(StatUtils.geometricMean(values))
                : null;
    }

    public Cell at(Point other) {
        return new Cell(contender, other, pool, perSecond, figures, score, rounds);
    }
}
