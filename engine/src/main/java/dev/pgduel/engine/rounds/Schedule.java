package dev.pgduel.engine.rounds;

import dev.pgduel.format.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The order of a round's turns. */
final class Schedule {
    /** One turn to be taken. */
    record Slot(String contender, Point point) {}

    private Schedule() {}

    /**
     * Shuffles in blocks: every contender takes its turn at one point before the next point comes up. The turns that
     * are compared thus lie close together, where the machine's drift is most alike.
     */
    static List<Slot> of(List<String> contenders, List<Point> points, int turns, Random random) {
        List<Slot> slots = new ArrayList<>();
        for (int pass = 0; pass < turns; pass++) {
            for (Point point : shuffled(points, random)) {
                shuffled(contenders, random).forEach(contender -> slots.add(new Slot(contender, point)));
            }
        }
        return slots;
    }

    static <T> List<T> shuffled(List<T> items, Random random) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }
}
