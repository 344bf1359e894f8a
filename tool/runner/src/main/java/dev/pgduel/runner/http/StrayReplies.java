package dev.pgduel.runner.http;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Adds up the replies that each server gave during the others' turns, when its work took CPU from them.
 *
 * <p>They are judged over all rounds of a cell, as its figures are. One stall of the machine delays every request that is in
 * flight into the next turn, which is a large share of a few turns and says nothing about the run.
 */
final class StrayReplies {
    /** Above this share of a cell's replies, the stray ones are worth a warning. */
    private static final double MOST_SHARE = 0.01;

    private final Map<Cell, Counts> counts = new HashMap<>();

    private record Cell(String contender, Point point) {}

    private record Counts(long stray, long measured) {
        Counts plus(Counts more) {
            return new Counts(stray + more.stray, measured + more.measured);
        }

        double share() {
            return stray / (double) Math.max(1, measured);
        }
    }

    void add(String contender, Point point, long stray, long measured) {
        counts.merge(new Cell(contender, point), new Counts(stray, measured), Counts::plus);
    }

    /** Names the cell with the largest share, if that is too large. */
    Optional<Warning> warning() {
        return counts.entrySet().stream()
                .filter(cell -> cell.getValue().share() > MOST_SHARE)
                .max(Comparator.comparingDouble(cell -> cell.getValue().share()))
                .map(worst -> new Warning(
                        Warning.Kind.NOT_IDLE,
                        "By its own count, " + worst.getKey().contender() + " gave "
                                + Numbers.plain((double) worst.getValue().stray())
                                + " replies while the others were being measured, against "
                                + Numbers.plain((double) worst.getValue().measured())
                                + " while it was. Give a longer --turn, so that its requests drain in time."));
    }
}
