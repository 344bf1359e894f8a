package dev.pgduel.harness.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
    private final Arrivals arrivals = new Arrivals(1_000, 0, Duration.ofSeconds(100), 1);

    @Test
    void gapsAreExponentialAroundTheRate() {
        long[] due = LongStream.generate(() -> arrivals.next(0))
                .takeWhile(nanos -> nanos != Arrivals.NONE)
                .toArray();
        assertThat(due.length).isCloseTo(100_000, withinPercentage(1));
        long overTheMean = IntStream.range(1, due.length)
                .filter(i -> due[i] - due[i - 1] > 1_000_000)
                .count();
        assertThat(overTheMean / (double) due.length).isCloseTo(1 / Math.E, within(0.01));
    }

    @Test
    void theBacklogIsBounded() {
        assertThat(arrivals.next(Duration.ofSeconds(10).toNanos())).isBetween(8_000_000_000L, 8_100_000_000L);
        assertThat(arrivals.dropped()).isCloseTo(8_000, withinPercentage(5));
    }
}
