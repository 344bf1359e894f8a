package dev.pgduel.runner.rounds;

import java.util.NavigableSet;
import java.util.Optional;

/**
 * Chooses the sizes of pool to try at one rate, from how the sizes that were tried have fared so far.
 *
 * <p>The answer is the smallest pool that meets the target, and that is known only once the next smaller one has been tried.
 * So the search halves the gap between the smallest pool that holds and the largest below it. Where it may choose freely,
 * it first steps outwards from its first guess, with steps that double, until it has such a gap.
 *
 * <p>A pool is tried until two smaller ones hold. The second is the answer in reserve, should the first stay undecided.
 *
 * @param tried the sizes that have been measured
 * @param holding those of them whose calls, taken together, have met the target so far
 */
record PoolSearch(NavigableSet<Integer> tried, NavigableSet<Integer> holding) {
    /** With steps that double, a pool that still misses after this many sizes misses for another reason than its size. */
    private static final int MOST_STEPS_UP = 5;

    /** Whether a pool can still matter to the answer. */
    boolean needs(int pool) {
        return holding.headSet(pool).size() < 2;
    }

    /** A size between two that were tried, if the answer may lie there. */
    Optional<Integer> between() {
        Integer above = holding.ceiling(0);
        Integer below = above == null ? null : tried.lower(above);
        return above == null || below == null || above - below == 1
                ? Optional.empty()
                : Optional.of((above + below) / 2);
    }

    /** A size outside those that were tried, if the answer or its reserve may lie there. */
    Optional<Integer> beyond(int largest) {
        int span = tried.last() - tried.first();
        if (holding.contains(tried.first()) && tried.first() > 1) {
            return Optional.of(Math.max(1, tried.first() - Math.max(1, span)));
        }
        if (holding.size() > 1 || tried.last() >= largest || (holding.isEmpty() && tried.size() >= MOST_STEPS_UP)) {
            return Optional.empty();
        }
        // A mean of n busy connections needs n plus some multiple of its square root (Erlang's rule).
        int least = (int) Math.ceil(Math.sqrt(tried.first()) / 2);
        return Optional.of(Math.min(largest, tried.last() + (holding.isEmpty() ? Math.max(least, span) : least)));
    }
}
