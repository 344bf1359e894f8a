package dev.pgduel.results.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import java.util.Map;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiguresTest {
    /** A stall holds up 300 of a second's 2,000 calls, which is over 1% of ten seconds' calls. */
    @ParameterizedTest
    @CsvSource({"20, 1, 1000", "10, 1, 150000"})
    void aStallCountsInTheP99OfARatioLikeAnyOtherCalls(int seconds, int stalls, double p99Micros) {
        Figures figures = Figures.of(IntStream.range(0, seconds)
                .mapToObj(second -> {
                    Histogram micros = new Histogram(2);
                    micros.recordValueWithCount(1_000, 1_700);
                    micros.recordValueWithCount(second < stalls ? 150_000 : 1_000, 300);
                    return Turn.ofShort(1, "a", Point.NONE.withRate(2_000), 1_000_000_000, 2_000, 0, Map.of(), 10)
                            .withLatency(micros)
                            .as(Turn.Kind.WHOLE);
                })
                .toList());

        assertThat(figures.sample().p99Micros()).isCloseTo(p99Micros, withinPercentage(1));
    }
}
