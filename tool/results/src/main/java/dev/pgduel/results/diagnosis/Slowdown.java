package dev.pgduel.results.diagnosis;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import org.jspecify.annotations.Nullable;

/**
 * A lasting fall in a leg's rate.
 *
 * @param contender the leg's label
 * @param ratio the rate after over the rate before
 * @param gradual whether the rate slid down, so that the place is only the middle of the slide
 * @param recoveredAtSeconds when the rate rose again, if it did
 */
public record Slowdown(
        String contender,
        long atRow,
        double atSeconds,
        @Nullable Double atDataMegabytes,
        double ratio,
        double perSecondBefore,
        double perSecondAfter,
        boolean gradual,
        @Nullable Double recoveredAtSeconds,
        @JsonUnwrapped Blame blame) {}
