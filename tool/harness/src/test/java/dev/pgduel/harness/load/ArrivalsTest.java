package dev.pgduel.harness.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
    @Test
    void gapsAreExponentialAroundTheRate() {
        long[] due = LongStream.generate(new Arrivals(1_000, 1)::next)
                .takeWhile(nanos -> nanos < 100_000_000_000L)
                .toArray();
        assertThat(due.length).isCloseTo(100_000, withinPercentage(1));
        long overTheMean = IntStream.range(1, due.length)
                .filter(i -> due[i] - due[i - 1] > 1_000_000)
                .count();
        assertThat(overTheMean / (double) due.length).isCloseTo(1 / Math.E, within(0.01));
    }
}
