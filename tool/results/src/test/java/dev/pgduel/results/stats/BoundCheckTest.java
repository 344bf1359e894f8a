package dev.pgduel.results.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/** Looks after every one of thirty rounds, as a gate does, in a world whose truth is known. */
class BoundCheckTest {
    private static final int TRIALS = 2_000;
    private static final double BOUND = Math.log(1.05);

    /** The shares of the trials that passed and that failed. */
    private static double[] play(double ratio, double spread) {
        Random random = new Random(1);
        double[] shares = new double[2];
        for (int trial = 0; trial < TRIALS; trial++) {
            Map<String, Map<Integer, Double>> logs =
                    Map.of("old", new TreeMap<>(), "new", new TreeMap<>(), "control", new TreeMap<>());
            for (int round = 1; round <= 30; round++) {
                double drift = 0.15 * random.nextGaussian();
                for (String label : List.of("old", "new", "control")) {
                    logs.get(label)
                            .put(
                                    round,
                                    drift
                                            + spread * random.nextGaussian()
                                            + (label.equals("new") ? Math.log(ratio) - BOUND : 0));
                }
                BoundCheck test = new BoundCheck(
                        new Samples(logs, true).compare("new", "old", "control").orElseThrow(), round, true, 1);
                if (test.isWithin() || test.isPast()) {
                    shares[test.isWithin() ? 0 : 1] += 1.0 / TRIALS;
                    break;
                }
            }
        }
        System.out.printf("ratio %.2f, spread %.2f: passed %.4f, failed %.4f%n", ratio, spread, shares[0], shares[1]);
        return shares;
    }

    @Test
    void aContenderExactlyAtTheLimitRarelyPassesAndRarelyFails() {
        assertThat(DoubleStream.of(play(1.05, 0.02))).allMatch(share -> share > 0 && share <= 0.05);
    }

    @Test
    void anIdenticalContenderRarelyFailsHoweverNoisyAndPassesWhereItIsQuiet() {
        assertThat(play(1, 0.3)[1]).isLessThanOrEqualTo(0.05);
        assertThat(play(1, 0.02)[0]).isGreaterThan(0.95);
    }

    @Test
    void twelvePercentFails() {
        assertThat(play(1.12, 0.02)[1]).isGreaterThan(0.95);
    }
}
