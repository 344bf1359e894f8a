package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** The order in which the turns of a round come. */
public final class Schedule {

    /**
     * Turns of one plan that follow each other.
     *
     * @param contenders whose turn it is, in order
     */
    public record Series(TurnPlan turn, List<String> contenders) {}

    private Schedule() {}

    /**
     * Shuffles in blocks: every contender takes one turn at a point before any takes another. The turns that are compared thus
     * lie close together, where the machine's drift is most alike. The points take turns in the same way.
     *
     * @param blocksInSeries how many blocks of short turns one series holds
     */
    static List<Series> of(List<String> contenders, List<Planner.Turns> points, int blocksInSeries, Random random) {
        List<Series> all = new ArrayList<>();
        Map<Planner.Turns, Integer> left = new LinkedHashMap<>();
        points.forEach(turns -> left.put(turns, turns.count()));
        while (!left.isEmpty()) {
            for (Planner.Turns turns : shuffled(List.copyOf(left.keySet()), random)) {
                int blocks =
                        Math.min(requireNonNull(left.get(turns)), turns.each().isShort() ? blocksInSeries : 1);
                List<String> order = Stream.generate(() -> shuffled(contenders, random))
                        .limit(blocks)
                        .flatMap(List::stream)
                        .toList();
                all.add(new Series(turns.each().withSeed(random.nextLong()), order));
                left.computeIfPresent(turns, (same, count) -> count == blocks ? null : count - blocks);
            }
        }
        // The long turns come last, when least is left to compile: one compilation can make a tail.
        for (Planner.Turns turns : shuffled(points, random)) {
            if (turns.latencyTurn() != null) {
                all.add(new Series(turns.latencyTurn(), shuffled(contenders, random)));
            }
        }
        return all;
    }

    static <T> List<T> shuffled(List<T> items, Random random) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }
}
