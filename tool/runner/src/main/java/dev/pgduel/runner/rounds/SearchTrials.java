package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.scenario.Scenario;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives every cell a {@link RateSearch}, and plays their trials in turn until all are done. */
final class SearchTrials implements Measurement {
    private final Duration target;
    private final Scenario.Pace pace;
    private final Map<Stage.Cell, RateSearch> searches = new LinkedHashMap<>();

    SearchTrials(Duration target, Scenario.Pace pace) {
        this.target = target;
        this.pace = pace;
    }

    /** Sets each search up with what its cell can do at most, and shows the JIT the paths of a fixed rate. */
    @Override
    public void warm(Stage stage) throws IOException {
        searches.clear();
        for (String label : stage.contenders()) {
            for (Point point : stage.points) {
                WarmingJvm jvm = stage.unmeasured(label);
                RateSearch search = new RateSearch(
                        target,
                        jvm.take(TurnPlan.whole(point, pace.turn().dividedBy(5)))
                                .perSecond(),
                        pace.turns());
                jvm.take(TurnPlan.whole(
                        point.withRate(search.rate()), pace.turn().dividedBy(2)));
                searches.put(new Stage.Cell(label, point), search);
            }
        }
    }

    @Override
    public void measure(Stage stage) throws IOException {
        int expected = searches.size() * pace.turns();
        while (!searches.isEmpty()) {
            // The cells of a point stay together, in an order that varies.
            List<Stage.Cell> cells = Schedule.shuffled(List.copyOf(searches.keySet()), stage.random);
            cells.sort(Comparator.comparing(Stage.Cell::point, Point.ORDER));
            long seed = stage.random.nextLong();
            for (Stage.Cell cell : cells) {
                stage.listener.measuring(
                        pace.turn()
                                .multipliedBy(Math.min(expected, stage.turns().size())),
                        pace.turn().multipliedBy(expected));
                RateSearch search = requireNonNull(searches.get(cell));
                Turn turn = stage.jvm(cell.contender())
                        .take(TurnPlan.whole(cell.point().withRate(search.rate()), pace.turn())
                                .withSeed(seed));
                stage.store(turn);
                search.learn(turn);
            }
            searches.values().removeIf(RateSearch::isDone);
        }
    }
}
