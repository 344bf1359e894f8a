package dev.pgduel.results.summary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.stats.Difference;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the verdicts against a world whose truth is known. */
class SimulationTest {
    private static final int TRIALS = 3_000;
    private static final List<String> CONTENDERS = List.of("baseline", "b", "c", "d", "noisy", "control");
    private static final double NOISE = 0.02;

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void intervalsCoverTheTruthAndFalseVerdictsAreRare(int noisier) {
        Random random = new Random(1);
        Map<String, Integer> covered = new TreeMap<>();
        int[] falseFamilies = new int[2];
        for (int trial = 0; trial < TRIALS; trial++) {
            List<Comparison> comparisons = simulate(random, 1, noisier);
            comparisons.stream()
                    .filter(each -> each.ratio().low() <= 1 && 1 <= each.ratio().high())
                    .forEach(each -> covered.merge(each.contender() + " at " + each.threads(), 1, Integer::sum));
            comparisons.stream()
                    .filter(each -> each.verdict().differs())
                    .map(each -> each.threads() == null ? 0 : 1)
                    .distinct()
                    .forEach(family -> falseFamilies[family]++);
        }
        System.out.printf(
                "least coverage %.3f; false families %.3f overall, %.3f by threads%n",
                Collections.min(covered.values()) / (double) TRIALS,
                falseFamilies[0] / (double) TRIALS,
                falseFamilies[1] / (double) TRIALS);
        assertThat(covered)
                .hasSize(5 * 7)
                .allSatisfy((comparison, count) ->
                        assertThat(count).as(comparison).isGreaterThanOrEqualTo(TRIALS * 93 / 100));
        assertThat(Arrays.stream(falseFamilies)).allMatch(count -> count <= TRIALS * 6 / 100);
    }

    @Test
    void aTrueGapOfAQuarterIsFoundInThreeRounds() {
        Random random = new Random(2);
        long found = IntStream.range(0, TRIALS / 3)
                .filter(trial -> simulate(random, 1.25, 2).stream()
                        .anyMatch(each -> each.contender().equals("b")
                                && each.threads() == null
                                && each.verdict() == Verdict.FASTER))
                .count();
        System.out.printf("power %.3f%n", found * 3.0 / TRIALS);
        assertThat(found).isGreaterThanOrEqualTo(TRIALS / 3 * 88 / 100);
    }

    @Test
    void aNoisyContenderWidensNoIntervalButItsOwn() {
        List<Comparison> quiet = simulate(new Random(3), 1, 1);
        List<Comparison> noisy = simulate(new Random(3), 1, 20);

        assertThat(noisy)
                .filteredOn(each -> !each.contender().equals("noisy"))
                .extracting(Comparison::ratio)
                .hasSize(4 * 7)
                .isSubsetOf(quiet.stream().map(Comparison::ratio).toList());
    }

    /** Three rounds that drift by 15%, with a level for each JVM and further noise in each of its cells. */
    private static List<Comparison> simulate(Random random, double gap, int noisier) {
        double[] drift = DoubleStream.generate(() -> 0.15 * random.nextGaussian())
                .limit(3)
                .toArray();
        List<Cell> cells = new ArrayList<>();
        for (String contender : CONTENDERS) {
            double noise = contender.equals("noisy") ? noisier * NOISE : NOISE;
            double[] jvm = DoubleStream.generate(() -> noise * random.nextGaussian())
                    .limit(3)
                    .toArray();
            for (int threads : List.of(5, 10, 20, 30, 40, 50)) {
                double truth = (20_000 + 100 * threads) * (contender.equals("b") ? gap : 1);
                List<Cell.Round> rounds = IntStream.range(0, 3)
                        .mapToObj(round -> new Cell.Round(
                                round,
                                truth * Math.exp(drift[round] + jvm[round] + noise * random.nextGaussian()),
                                null,
                                Figures.NONE))
                        .toList();
                cells.add(new Cell(contender, Point.ofThreads(threads), null, null, Figures.NONE, null, rounds));
            }
        }
        return Comparisons.of(cells, Metric.RATE, new Sampling(true, "baseline", Difference.ALPHA, true, Set.of()))
                .against("baseline");
    }
}
