package dev.pgduel.analysis.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.analysis.summary.Lead;
import dev.pgduel.format.Point;
import java.util.List;
import org.junit.jupiter.api.Test;

class WinnerMapTest {
    private static Lead lead(long delayMicros, String leader, String... tiedWith) {
        return new Lead(new Point(null, 4, delayMicros, null), leader, List.of(tiedWith), null);
    }

    @Test
    void statesACrossoverInWords() {
        WinnerMap map = new WinnerMap(List.of(lead(0, "a"), lead(1_000, "b", "a"), lead(2_000, "b"), lead(5_000, "b")));
        assertThat(map.crossovers(""))
                .containsExactly(
                        "The lead changes as the delay grows, with a pool of 4: a at 0 ms, then no clear winner from 1 ms, then b from 2 ms.");
        assertThat(map.table().rows().get(1)).containsExactly("a pool of 4 and 1 ms of delay", "b ~ a");
    }

    @Test
    void claimsNoCrossoverWhereThereIsNone() {
        assertThat(new WinnerMap(List.of(lead(0, "a"), lead(1_000, "a"))).crossovers(""))
                .containsExactly("No crossover: a leads at every delay and pool.");
        assertThat(new WinnerMap(List.of(lead(0, "a", "b"), lead(1_000, "b", "a"))).crossovers(""))
                .isEmpty();
    }
}
