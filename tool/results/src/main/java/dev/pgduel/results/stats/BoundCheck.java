package dev.pgduel.results.stats;

import org.jspecify.annotations.Nullable;

/**
 * Tests whether a difference lies below a bound, or above it.
 *
 * @param excess by how much the figure lies above its bound
 * @param samples the samples so far, which for a count of errors are not those of the difference
 * @param sequential whether it is looked at after every round
 * @param familyShare this test's share of the chance of a false failure. A pass needs every test, so it takes no such correction.
 */
public record BoundCheck(Difference excess, int samples, boolean sequential, double familyShare) {
    private static final int MOST_SAMPLES = 500;

    private double alpha() {
        return sequential ? Difference.alphaOfLook(samples) : Difference.ALPHA;
    }

    /** The lower bound of the excess that is tested. {@link #most} is the upper one. */
    public double least() {
        return excess.mean() - excess.reach(2 * alpha() * familyShare);
    }

    public double most() {
        return excess.mean() + excess.reach(2 * alpha());
    }

    public boolean isWithin() {
        return samples >= Verdict.LEAST_SAMPLES && excess.pBelow(0) <= alpha();
    }

    public boolean isPast() {
        return samples >= Verdict.LEAST_SAMPLES && 1 - excess.pBelow(0) <= alpha() * familyShare;
    }

    /** How many more samples would decide it if the estimate and the spread held, or null if hundreds would not. */
    public @Nullable Integer moreSamples() {
        for (int then = samples + 1; samples > 1 && then <= MOST_SAMPLES; then++) {
            Difference narrower = new Difference(
                    excess.mean(),
                    excess.standardError() * Math.sqrt((double) samples / then),
                    excess.degrees() * (then - 1) / (samples - 1),
                    then);
            BoundCheck later = new BoundCheck(narrower, then, sequential, familyShare);
            if (later.isWithin() || later.isPast()) {
                return then - samples;
            }
        }
        return null;
    }
}
