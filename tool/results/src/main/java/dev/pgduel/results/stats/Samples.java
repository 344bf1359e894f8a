package dev.pgduel.results.stats;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * The logarithm of each contender's speed in each round, under one set of conditions.
 *
 * @param paired whether equal round numbers were measured together, and so share the machine's drift
 * @param lender the one contender that a pair's spread is pooled with, or null for all of them
 */
public record Samples(
        Map<String, Map<Integer, Double>> logs,
        boolean paired,
        @Nullable String lender) {
    public Samples(Map<String, Map<Integer, Double>> logs, boolean paired) {
        this(logs, paired, null);
    }
    /** Chosen by simulation, so that intervals hold for a contender with five times the others' spread. */
    private static final int BORROWING_DECAY = 6;

    /** The same for a field of three, whose pooled spread follows a noisy pair more closely. */
    private static final int DECAY_WITH_LENDER = 12;

    /** Each round's mean over several sets of conditions, for the rounds that a contender has in all of them. */
    public static Samples mean(List<Samples> parts) {
        Map<String, Map<Integer, Double>> means = new LinkedHashMap<>();
        parts.get(0).logs.forEach((contender, rounds) -> {
            for (int round : rounds.keySet()) {
                double[] values = parts.stream()
                        .map(part -> part.of(contender).get(round))
                        .filter(Objects::nonNull)
                        .mapToDouble(Double::doubleValue)
                        .toArray();
                if (values.length == parts.size()) {
                    means.computeIfAbsent(contender, absent -> new TreeMap<>()).put(round, StatUtils.mean(values));
                }
            }
        });
        return new Samples(means, parts.get(0).paired, parts.get(0).lender);
    }

    public Map<Integer, Double> of(String contender) {
        return logs.getOrDefault(contender, Map.of());
    }

    public double[] values(String contender) {
        return of(contender).values().stream().mapToDouble(Double::doubleValue).toArray();
    }

    /** The contender's speed over the baseline's, or nothing if they have no samples to compare. */
    public Optional<Difference> compare(String contender, String baseline) {
        if (!paired) {
            return of(contender).isEmpty() || of(baseline).isEmpty()
                    ? Optional.empty()
                    : Optional.of(Difference.welch(values(contender), values(baseline)));
        }
        List<Integer> rounds = of(contender).keySet().stream()
                .filter(of(baseline)::containsKey)
                .toList();
        if (rounds.isEmpty()) {
            return Optional.empty();
        }
        double[] own = at(of(contender), rounds);
        double[] base = at(of(baseline), rounds);
        Difference pair = Difference.ofMean(IntStream.range(0, own.length)
                .mapToDouble(i -> own[i] - base[i])
                .toArray());
        List<double[]> field = (lender == null
                        ? logs.keySet().stream()
                        : Stream.of(contender, baseline, lender).distinct())
                .map(this::of)
                .filter(byRound -> byRound.keySet().containsAll(rounds))
                .map(byRound -> at(byRound, rounds))
                .toList();
        if (field.size() < 3 || rounds.size() < 2) {
            return Optional.of(pair);
        }
        // Pooling alone understates a noisy contender, and a pair alone has too few degrees: take the larger error.
        double pooled = Math.sqrt(2 * residualVariance(field) / rounds.size());
        double error = Math.max(pair.standardError(), pooled);
        // A pair that is noisier than the field learns little from it, and falls back towards its own degrees.
        double borrowed =
                error == 0 ? 1 : Math.pow(pooled / error, lender == null ? BORROWING_DECAY : DECAY_WITH_LENDER);
        return Optional.of(new Difference(pair.mean(), error, (1 + borrowed) * pair.degrees(), pair.samples()));
    }

    private static double[] at(Map<Integer, Double> byRound, List<Integer> rounds) {
        return rounds.stream()
                .mapToDouble(round -> requireNonNull(byRound.get(round)))
                .toArray();
    }

    /** What is left of the spread once each contender's level and each round's drift are taken out. */
    private static double residualVariance(List<double[]> field) {
        double[] levels = field.stream().mapToDouble(StatUtils::mean).toArray();
        int rounds = field.get(0).length;
        return IntStream.range(0, rounds)
                        .mapToDouble(round -> StatUtils.variance(IntStream.range(0, levels.length)
                                .mapToDouble(i -> field.get(i)[round] - levels[i])
                                .toArray()))
                        .sum()
                / (rounds - 1);
    }
}
