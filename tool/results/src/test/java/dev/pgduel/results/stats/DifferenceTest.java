package dev.pgduel.results.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.inference.TTest;
import org.junit.jupiter.api.Test;

class DifferenceTest {
    @Test
    void aLonePairHasOneDegreeFewerThanItsRounds() {
        Samples samples =
                new Samples(Map.of("a", Map.of(1, 1.1, 2, 2.2, 3, 3.3), "b", Map.of(1, 1.0, 2, 2.0, 3, 3.0)), true);
        Interval ratio = samples.compare("a", "b").orElseThrow().ratio();
        // The differences are 0.1, 0.2 and 0.3, and the tables give t = 4.3027 for 2 degrees.
        assertThat(Math.log(ratio.estimate())).isCloseTo(0.2, within(1e-9));
        assertThat(Math.log(ratio.high())).isCloseTo(0.2 + 4.3027 * 0.1 / Math.sqrt(3), within(1e-4));
    }

    @Test
    void theControlsNoiseWidensALuckyPairsInterval() {
        Map<Integer, Double> level = Map.of(1, 0.0, 2, 0.0, 3, 0.0);
        Samples samples = new Samples(Map.of("a", level, "b", level, "copy", Map.of(1, -0.3, 2, 0.0, 3, 0.3)), true);
        Difference difference = samples.compare("a", "b", "copy").orElseThrow();

        // Each of the two parts has a standard deviation of 0.15, on 2 degrees.
        assertThat(difference.standardError()).isCloseTo(Math.sqrt(2 * 0.15 * 0.15 / 3), within(1e-9));
        assertThat(difference.degrees()).isCloseTo(4, within(1e-9));
    }

    @Test
    void welchAgreesWithAnotherImplementation() {
        double[] one = {1.0, 1.4, 0.9, 1.3};
        double[] other = {0.2, 1.1, 0.5, 0.4, 0.9, 0.1};
        assertThat(Difference.welch(one, other).p()).isCloseTo(new TTest().tTest(one, other), within(1e-9));
    }

    @Test
    void holmStopsAtTheFirstThatItKeeps() {
        assertThat(Verdict.holm(new double[] {0.04, 0.01, 0.03, 0.016}, Difference.ALPHA))
                .containsExactly(false, true, false, true);
    }

    @Test
    void equivalenceWinsOverASmallSureDifferenceAndTwoRoundsSettleNothing() {
        assertThat(Verdict.ofFamily(
                        List.of(
                                new Difference(0.02, 0.001, 4, 3),
                                new Difference(0.2, 0.01, 4, 3),
                                new Difference(-0.2, 0.01, 4, 3),
                                new Difference(0.05, 0.04, 4, 3),
                                new Difference(1, 0.0001, 2, 2)),
                        Difference.ALPHA))
                .containsExactly(
                        Verdict.EQUIVALENT, Verdict.FASTER, Verdict.SLOWER, Verdict.INCONCLUSIVE, Verdict.INCONCLUSIVE);
    }

    @Test
    void saysHowManyMoreRoundsWouldSettleIt() {
        // t is 2 now. At 4 rounds it is 2.31 against 2.45 for 6 degrees, and at 5 it is 2.58 against 2.31 for 8.
        assertThat(new Difference(0.1, 0.05, 4, 3).moreRounds(0.05)).isEqualTo(2);
    }
}
