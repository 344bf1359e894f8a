package dev.pgduel.results.stats;

import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * An estimated difference of logarithms, which is the logarithm of a ratio.
 *
 * @param samples the rounds behind it or, where two sides are not paired, the smaller side
 */
public record Difference(double mean, double standardError, double degrees, int samples) {
    public static final double ALPHA = 0.05;
    /** Two ratios are equivalent within this share of each other. */
    private static final double MARGIN = 0.05;

    private static final int MOST_ROUNDS_SUGGESTED = 200;

    public static Difference ofMean(double[] logs) {
        int n = logs.length;
        return new Difference(StatUtils.mean(logs), Math.sqrt(StatUtils.variance(logs) / n), n - 1, n);
    }

    /** Welch's estimate for two sets of samples that are not paired. */
    public static Difference welch(double[] logs, double[] baselineLogs) {
        return ofMean(logs).minus(ofMean(baselineLogs));
    }

    /** Subtracts an independent estimate, with the degrees of freedom of the Welch-Satterthwaite equation. */
    Difference minus(Difference other) {
        double first = standardError * standardError;
        double second = other.standardError * other.standardError;
        double both = first + second == 0
                ? degrees + other.degrees
                : Math.pow(first + second, 2) / (first * first / degrees + second * second / other.degrees);
        return new Difference(mean - other.mean, Math.sqrt(first + second), both, Math.min(samples, other.samples));
    }

    /**
     * Returns the chance of error that a run may spend on its look after the given round, if it looks after every
     * round from the third on. The shares of all possible looks add up to {@link #ALPHA}.
     */
    public static double alphaOfLook(int rounds) {
        int look = Math.max(rounds, Verdict.LEAST_SAMPLES);
        return ALPHA * (Verdict.LEAST_SAMPLES + 1.0) / (look + 1) / (look + 2);
    }

    public Interval ratio() {
        return ratio(ALPHA);
    }

    public Interval ratio(double alpha) {
        if (samples < 2) {
            return Interval.point(Math.exp(mean));
        }
        double reach = reach(alpha);
        return new Interval(Math.exp(mean), Math.exp(mean - reach), Math.exp(mean + reach));
    }

    /** The two-sided p-value for no difference. */
    public double p() {
        return 2 * new Difference(-Math.abs(mean), standardError, degrees, samples).pBelow(0);
    }

    /** The one-sided p-value for the truth lying below a bound. */
    public double pBelow(double bound) {
        if (samples < 2 || mean == bound) {
            return 0.5;
        }
        return standardError == 0
                ? (mean < bound ? 0 : 1)
                : new TDistribution(null, degrees).cumulativeProbability((mean - bound) / standardError);
    }

    /** Whether the interval lies within the margin. Two tail probabilities are far cheaper than its quantile. */
    boolean isEquivalent(double alpha) {
        return samples > 1
                && 1 - pBelow(Math.log(1 - MARGIN)) <= alpha / 2
                && pBelow(Math.log(1 + MARGIN)) <= alpha / 2;
    }

    /** How many more rounds would give a verdict if the estimate and the spread held, or null if hundreds would not. */
    public @Nullable Integer moreRounds(double alpha) {
        int tooFew = Math.max(samples, Verdict.LEAST_SAMPLES - 1);
        int enough = MOST_ROUNDS_SUGGESTED;
        if (samples < 2 || tooFew >= enough || !settles(enough, alpha)) {
            return null;
        }
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) / 2;
            if (settles(middle, alpha)) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return enough - samples;
    }

    private boolean settles(int rounds, double alpha) {
        Difference then = new Difference(
                mean,
                standardError * Math.sqrt((double) samples / rounds),
                degrees * (rounds - 1) / (samples - 1),
                rounds);
        return then.p() < alpha || then.isEquivalent(ALPHA);
    }

    double reach(double alpha) {
        return standardError * new TDistribution(null, degrees).inverseCumulativeProbability(1 - alpha / 2);
    }
}
