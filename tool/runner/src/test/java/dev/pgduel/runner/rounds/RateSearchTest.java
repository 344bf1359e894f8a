package dev.pgduel.runner.rounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import java.time.Duration;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class RateSearchTest {
    @Test
    void closesInOnTheHighestRateThatHolds() {
        RateSearch search = new RateSearch(Duration.ofMillis(5), 20_000, 6);
        int highest = 0;
        while (!search.isDone()) {
            int rate = search.rate();
            Histogram latency = new Histogram(2);
            latency.recordValueWithCount(rate <= 12_345 ? 1_000 : 9_000, rate);
            search.learn(Turn.of(1, "a", Point.ofThreads(1).withRate(rate), 1_000_000_000, rate, 0, Map.of(), latency));
            highest = rate <= 12_345 ? rate : highest;
        }
        assertThat(highest).isBetween(12_345 - 22_000 / 64, 12_345);
    }
}
