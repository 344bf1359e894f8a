package dev.pgduel.results.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgduel.results.store.Point;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateCurveTest {
    private static Cell cell(int threads, double... rates) {
        List<Cell.Round> rounds = IntStream.range(0, rates.length)
                .mapToObj(i -> new Cell.Round(i + 1, rates[i], null, Figures.NONE))
                .toList();
        return Cell.ofRounds("a", Point.ofThreads(threads), 10, Figures.NONE, rounds);
    }

    @Test
    void roundsThatDifferOnlyInTheirHeightLeaveNoDoubtAboutTheShape() {
        List<Cell> cells = List.of(cell(5, 100, 200, 400), cell(50, 300, 600, 1_200));

        List<RateCurve.Place> curve = RateCurve.of(cells, true);

        assertThat(curve.get(0).perSecond().low()).isCloseTo(200, within(1e-6));
        assertThat(curve.get(1).perSecond().high()).isCloseTo(600, within(1e-6));
        assertThat(RateCurve.of(cells, false).get(0).perSecond().low()).isLessThan(100);
    }

    @Test
    void roundsThatDisagreeOnTheShapeGiveAWideBand() {
        List<RateCurve.Place> curve = RateCurve.of(List.of(cell(5, 100, 200, 400), cell(50, 400, 200, 100)), true);

        // The logarithms are ln 200 and ln 2 on either side of it, and t is 4.303 for three rounds.
        assertThat(curve.get(0).perSecond().high())
                .isCloseTo(200 * Math.exp(4.303 * Math.log(2) / Math.sqrt(3)), within(1.0));
    }
}
