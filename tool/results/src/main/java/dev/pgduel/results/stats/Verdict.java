package dev.pgduel.results.stats;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What a comparison shows. A rate is faster or slower, and a cost is higher or lower. */
public enum Verdict {
    FASTER,
    SLOWER,
    HIGHER,
    LOWER,
    EQUIVALENT,
    INCONCLUSIVE;

    /** Fewer rounds than this never give a verdict. */
    public static final int LEAST_SAMPLES = 3;

    /** Judges a family of differences together, so that the chance of any false difference among them is alpha. */
    public static List<Verdict> ofFamily(List<Difference> family, double alpha) {
        boolean[] rejected = holm(family.stream().mapToDouble(Difference::p).toArray(), alpha);
        return IntStream.range(0, family.size())
                .mapToObj(i -> of(family.get(i), rejected[i], alpha))
                .toList();
    }

    /** Which p-values Holm's step-down procedure rejects. */
    public static boolean[] holm(double[] p, double alpha) {
        boolean[] rejected = new boolean[p.length];
        int left = p.length;
        for (int i : IntStream.range(0, p.length)
                .boxed()
                .sorted(Comparator.comparingDouble(j -> p[j]))
                .toList()) {
            if (p[i] > alpha / left--) {
                break;
            }
            rejected[i] = true;
        }
        return rejected;
    }

    private static Verdict of(Difference difference, boolean rejected, double alpha) {
        if (difference.samples() < LEAST_SAMPLES) {
            return INCONCLUSIVE;
        }
        if (difference.isEquivalent(alpha)) {
            return EQUIVALENT;
        }
        return !rejected ? INCONCLUSIVE : difference.mean() > 0 ? FASTER : SLOWER;
    }

    public boolean differs() {
        return this != EQUIVALENT && this != INCONCLUSIVE;
    }

    /** Returns this verdict in the words for a cost. */
    public Verdict ofCost() {
        return this == FASTER ? HIGHER : this == SLOWER ? LOWER : this;
    }

    /** The verdict on the same pair the other way round. */
    public Verdict reversed() {
        return switch (this) {
            case FASTER -> SLOWER;
            case SLOWER -> FASTER;
            case HIGHER -> LOWER;
            case LOWER -> HIGHER;
            case EQUIVALENT, INCONCLUSIVE -> this;
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
