package dev.pgduel.runner.explain;

import dev.pgduel.api.Rows;
import dev.pgduel.results.store.Evidence;
import java.util.List;
import java.util.Map;

/**
 * What one contender did on the wire, and the replies that it got.
 *
 * @param replies its replies to the same few calls, by statement
 * @param repliesAgain those to the same calls, made later
 */
public record Observation(
        Evidence.Explanation explanation, Map<String, List<Rows>> replies, Map<String, List<Rows>> repliesAgain) {}
