package dev.pgduel.analysis.summary;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.format.Point;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who is fastest under one set of conditions.
 *
 * @param leader the fastest as measured
 * @param tiedWith those that were not shown to be slower than the leader
 * @param overNext the leader against the second fastest
 */
public record Lead(
        @JsonUnwrapped Point point,
        String leader,
        List<String> tiedWith,
        @Nullable Comparison overNext) {
    /** Finds the lead among some contenders. Where a pair has a published comparison, that one's verdict stands. */
    public static Optional<Lead> among(
            Collection<String> candidates, Point point, Comparisons all, List<Comparison> published) {
        List<String> ranked = all.ranked(point, candidates);
        if (ranked.isEmpty()) {
            return Optional.empty();
        }
        List<Comparison> others = all.ofLeader(point, ranked).stream()
                .map(own -> published.stream()
                        .filter(other -> other.point().equals(point)
                                && Set.of(other.contender(), other.baseline())
                                        .equals(Set.of(own.contender(), own.baseline())))
                        .findFirst()
                        .map(own::judgedAs)
                        .orElse(own))
                .toList();
        List<String> tied = others.stream()
                .filter(own -> !own.verdict().differs())
                .map(Comparison::baseline)
                .toList();
        return Optional.of(new Lead(point, ranked.get(0), tied, others.isEmpty() ? null : others.get(0)));
    }
}
