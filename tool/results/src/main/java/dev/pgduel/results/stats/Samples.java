package dev.pgduel.results.stats;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The logarithm of each contender's figure in each round, under one set of conditions.
 *
 * @param paired whether equal round numbers were measured together, and so share the machine's drift
 */
public record Samples(Map<String, Map<Integer, Double>> logs, boolean paired) {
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
        return new Samples(means, parts.get(0).paired);
    }

    public Map<Integer, Double> of(String contender) {
        return logs.getOrDefault(contender, Map.of());
    }

    public double[] values(String contender) {
        return of(contender).values().stream().mapToDouble(Double::doubleValue).toArray();
    }

    /** The contender's figure over the baseline's, or nothing if they have no samples to compare. */
    public Optional<Difference> compare(String contender, String baseline) {
        if (!paired) {
            return of(contender).isEmpty() || of(baseline).isEmpty()
                    ? Optional.empty()
                    : Optional.of(Difference.welch(values(contender), values(baseline)));
        }
        return Optional.of(sharedRounds(contender, baseline))
                .filter(rounds -> !rounds.isEmpty())
                .map(rounds -> mean(rounds, round -> at(contender, round) - at(baseline, round)));
    }

    /**
     * Compares with the help of a second copy of the baseline, which adds degrees of freedom. The difference is the
     * sum of two independent parts: the contender less the mean of the two copies, and that mean less the baseline.
     */
    public Optional<Difference> compare(String contender, String baseline, String copy) {
        List<Integer> rounds = sharedRounds(contender, baseline);
        if (!paired
                || rounds.size() < 2
                || copy.equals(contender)
                || !of(copy).keySet().containsAll(rounds)) {
            return compare(contender, baseline);
        }
        IntToDoubleFunction middle = round -> (at(baseline, round) + at(copy, round)) / 2;
        return Optional.of(mean(rounds, round -> at(contender, round) - middle.applyAsDouble(round))
                .minus(mean(rounds, round -> at(baseline, round) - middle.applyAsDouble(round))));
    }

    private List<Integer> sharedRounds(String one, String other) {
        return of(one).keySet().stream().filter(of(other)::containsKey).toList();
    }

    private double at(String contender, int round) {
        return requireNonNull(of(contender).get(round));
    }

    private static Difference mean(List<Integer> rounds, IntToDoubleFunction figure) {
        return Difference.ofMean(
                rounds.stream().mapToDouble(figure::applyAsDouble).toArray());
    }
}
