package dev.pgduel.runner.rounds;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class PoolSearchTest {
    /** Searches a service that holds its target from some size on. */
    private static PoolSearch search(int guess, int smallest) {
        PoolSearch search = new PoolSearch(new TreeSet<>(), new TreeSet<>());
        for (Optional<Integer> next = Optional.of(guess);
                next.isPresent();
                next = search.between().or(() -> search.beyond(200))) {
            assertThat(search.tried().add(next.get())).isTrue();
            search.holding().addAll(next.get() >= smallest ? List.of(next.get()) : List.of());
        }
        return search;
    }

    @Test
    void fromAGuessThatIsTooLargeOrAFewDeviationsTooSmallItEndsWithTheAnswerItsNeighbourAndAReserve() {
        for (int guess = 1; guess <= 100; guess++) {
            for (int smallest = 1; smallest <= guess + 4 * Math.sqrt(guess); smallest++) {
                PoolSearch search = search(guess, smallest);

                assertThat(search.tried())
                        .contains(smallest, Math.max(1, smallest - 1))
                        .hasSizeLessThan(16);
                assertThat(search.holding()).hasSizeGreaterThan(1);
            }
        }
    }

    @Test
    void itGivesUpOnATargetThatNoPoolMeets() {
        assertThat(search(1, 1_000).tried()).containsExactly(1, 2, 3, 5, 9);
    }
}
