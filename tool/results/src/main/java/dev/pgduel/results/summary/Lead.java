package dev.pgduel.results.summary;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Point;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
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
        return first(all.ranked(point, candidates), point, all, published);
    }

    /** Ranks the contenders by a figure of which less is better. Those that were not told apart from the best of a group share its place. */
    static List<Lead> places(Collection<String> candidates, Point point, Comparisons all, String baseline) {
        List<String> left = new ArrayList<>(all.ranked(point, candidates));
        Collections.reverse(left);
        List<Lead> places = new ArrayList<>();
        List<Comparison> published = all.against(baseline);
        while (!left.isEmpty()) {
            Lead place = first(left, point, all, published).orElseThrow();
            List<String> tied = new ArrayList<>(place.tiedWith);
            published.stream()
                    .filter(each -> each.point().equals(point) && each.verdict().differs())
                    .filter(each -> left.contains(each.contender()) && left.contains(baseline))
                    .forEach(each -> tied.remove(each.verdict() == Verdict.HIGHER ? each.contender() : baseline));
            places.add(new Lead(point, place.leader, tied, null));
            left.remove(place.leader);
            left.removeAll(tied);
        }
        return places;
    }

    private static Optional<Lead> first(List<String> ranked, Point point, Comparisons all, List<Comparison> published) {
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
