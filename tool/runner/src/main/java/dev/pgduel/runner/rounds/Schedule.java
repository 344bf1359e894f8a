package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.scenario.Scenario;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How many turns a round has, how long each is, and in what order they come. */
public final class Schedule {
    /** A short turn holds at least so many of the slowest contender's calls, end to end, and a long one twice as many. */
    private static final int CALLS_PER_SHORT_TURN = 10;

    /** Turns that slow calls have made longer are also fewer, down to this many, or to half as many once they are very long. */
    private static final int FEWEST_TURNS = 4;

    private static final Duration VERY_LONG = Duration.ofSeconds(2);

    /**
     * Turns at one point that follow each other.
     *
     * @param contenders whose turn it is, in order
     */
    public record Series(Point point, Duration length, Turn.Kind kind, List<String> contenders) {}

    /**
     * The turns that each cell at one point gets.
     *
     * @param latencyTurn the length of the long turns, where these are too short to give the latency
     */
    record Turns(Duration length, int count, @Nullable Duration latencyTurn, int longTurns) {
        Turns(Duration length, int count, @Nullable Duration latencyTurn) {
            this(length, count, latencyTurn, 1);
        }

        static Turns asAsked(Scenario.Pace pace) {
            return new Turns(pace.turn(), pace.turns(), null);
        }

        /** The same for every contender, and long enough for the slowest call. */
        static Turns of(Scenario.Pace pace, Duration longTurn, Duration slowestCall) {
            Duration needed = slowestCall.multipliedBy(CALLS_PER_SHORT_TURN).truncatedTo(ChronoUnit.MILLIS);
            Duration length = max(pace.turn(), needed);
            Duration timed = max(max(pace.turn(), longTurn), needed.multipliedBy(2));
            boolean isShort = length.compareTo(longTurn) < 0;
            Duration chosen = isShort ? length : timed;
            int count = (int) Math.max(
                    Math.min(
                            pace.turns(),
                            needed.multipliedBy(2).compareTo(VERY_LONG) < 0 ? FEWEST_TURNS : FEWEST_TURNS / 2),
                    pace.turn().multipliedBy(pace.turns()).dividedBy(chosen));
            return new Turns(chosen, count, isShort ? timed : null);
        }

        private static Duration max(Duration one, Duration other) {
            return one.compareTo(other) > 0 ? one : other;
        }
    }

    private Schedule() {}

    /**
     * Shuffles in blocks: every contender takes one turn at a point before any takes another. The turns that are
     * compared thus lie close together, where the machine's drift is most alike.
     */
    static List<Series> of(List<String> contenders, Map<Point, Turns> points, int summedTurns, Random random) {
        List<Series> all = new ArrayList<>();
        Map<Point, Integer> left = new LinkedHashMap<>();
        points.forEach((point, turns) -> left.put(point, turns.count()));
        while (!left.isEmpty()) {
            for (Point point : shuffled(List.copyOf(left.keySet()), random)) {
                Turns turns = requireNonNull(points.get(point));
                boolean isShort = turns.latencyTurn() != null;
                int blocks = Math.min(requireNonNull(left.get(point)), isShort ? summedTurns : 1);
                all.add(new Series(
                        point,
                        turns.length(),
                        isShort ? Turn.Kind.SHORT : Turn.Kind.WHOLE,
                        Stream.generate(() -> shuffled(contenders, random))
                                .limit(blocks)
                                .flatMap(List::stream)
                                .toList()));
                left.computeIfPresent(point, (same, count) -> count == blocks ? null : count - blocks);
            }
        }
        // The long turns come last, when least is left to compile: one compilation can make a tail.
        for (Point point : shuffled(List.copyOf(points.keySet()), random)) {
            Turns turns = requireNonNull(points.get(point));
            Duration length = turns.latencyTurn();
            for (int i = 0; length != null && i < turns.longTurns(); i++) {
                all.add(new Series(point, length, Turn.Kind.LONG, shuffled(contenders, random)));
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
