package dev.pgduel.report.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Lead;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Summary;
import java.util.List;
import org.junit.jupiter.api.Test;

class WinnerMapTest {
    private static Lead lead(long delayMicros, String leader, String... tiedWith) {
        Point point = new Point(null, 4, delayMicros, null);
        return new Lead(
                point,
                leader,
                List.of(tiedWith),
                new Comparison(
                        leader, "z", point, Metric.RATE, Interval.point(2), Verdict.FASTER, 3, null, null, null));
    }

    private static List<String> winners(Lead... leads) {
        return new Sentences(Summary.of("jmh", "z", List.of(), List.of(), List.of(leads), List.of())).winners();
    }

    @Test
    void statesACrossoverInWords() {
        Lead[] leads = {lead(0, "a"), lead(1_000, "b", "a"), lead(2_000, "b"), lead(5_000, "b")};
        assertThat(winners(leads))
                .containsExactly(
                        "a is the fastest with a pool of 4; b is the fastest under 2 of the 4 sets of conditions.");
        assertThat(WinnerMap.of(List.of(leads)).rows().get(1))
                .containsExactly("a pool of 4 and 1 ms of delay", "b ~ a");
    }

    @Test
    void claimsNoCrossoverWhereThereIsNone() {
        assertThat(winners(lead(0, "a"), lead(1_000, "a")))
                .containsExactly("a is the fastest under all the conditions.");
        assertThat(winners(lead(0, "a", "b"), lead(1_000, "b", "a")))
                .containsExactly("No contender is shown to be the fastest under any of the conditions.");
    }
}
