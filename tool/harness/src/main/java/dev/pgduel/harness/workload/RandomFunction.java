package dev.pgduel.harness.workload;

import dev.pgduel.api.DatabaseException;
import java.util.SplittableRandom;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;

/** The distributions of pgbench's random functions. */
public enum RandomFunction {
    UNIFORM("random", 0, 0, Long.MAX_VALUE),
    ZIPFIAN("random_zipfian", 1.001, 1_000, Integer.MAX_VALUE),
    GAUSSIAN("random_gaussian", 2, 1e9, Long.MAX_VALUE),
    EXPONENTIAL("random_exponential", 1e-9, 1e9, Long.MAX_VALUE);

    /** Its name in a script. */
    public final String function;

    public final double leastParameter;
    public final double mostParameter;
    final long mostValues;

    RandomFunction(String function, double leastParameter, double mostParameter, long mostValues) {
        this.function = function;
        this.leastParameter = leastParameter;
        this.mostParameter = mostParameter;
        this.mostValues = mostValues;
    }

    /** A number from the first argument to the second, with both included. A third is the distribution's parameter. */
    long draw(Object[] arguments, SplittableRandom random) {
        long first = Scalars.whole(arguments[0]);
        long last = Scalars.whole(arguments[1]);
        double parameter = this == UNIFORM ? 0 : Scalars.real(arguments[2]);
        long count = last - first + 1;
        if (last < first || count <= 0 || count > mostValues) {
            throw new DatabaseException(
                    "22023",
                    "The range of " + function + " from " + first + " to " + last
                            + (last < first ? " is empty" : " is too large"),
                    null);
        }
        if (!takes(parameter)) {
            throw new DatabaseException("22023", "The parameter of " + function + " is out of its range", null);
        }
        return first + draw(count, parameter, random);
    }

    public boolean takes(double parameter) {
        return parameter >= leastParameter && parameter <= mostParameter;
    }

    /** Draws a value from 0 to {@code count - 1}. */
    private long draw(long count, double parameter, SplittableRandom random) {
        return switch (this) {
            case UNIFORM -> random.nextLong(count);
            case ZIPFIAN ->
                RejectionInversionZipfSampler.of(random::nextLong, (int) count, parameter)
                                .sample()
                        - 1L;
            case GAUSSIAN -> at(count, (cutOffGaussian(parameter, random) / parameter + 1) / 2);
            // An exponential distribution has no memory, so wrapping it around is the same as cutting it off.
            case EXPONENTIAL -> at(count, (random.nextExponential() / parameter) % 1);
        };
    }

    private static long at(long count, double share) {
        return Math.min(count - 1, (long) (count * share));
    }

    private static double cutOffGaussian(double deviations, SplittableRandom random) {
        double value;
        do {
            value = random.nextGaussian();
        } while (Math.abs(value) >= deviations);
        return value;
    }
}
