package dev.pgduel.results.diagnosis;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import org.jspecify.annotations.Nullable;

/**
 * Dips in a leg's rate that recur. The place is that of the first.
 *
 * @param contender the leg's label
 * @param ratio the rate inside them over the rate of the whole leg outside
 */
public record Dips(
        String contender,
        long atRow,
        double atSeconds,
        @Nullable Double atDataMegabytes,
        double periodSeconds,
        int count,
        double meanSeconds,
        double ratio,
        @JsonUnwrapped Blame blame) {}
