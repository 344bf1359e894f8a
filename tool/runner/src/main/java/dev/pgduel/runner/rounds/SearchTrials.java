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
    private final Scenario.RoundTiming timing;
    private final Map<WarmJvms.Cell, RateSearch> searches = new LinkedHashMap<>();

    SearchTrials(Duration target, Scenario.RoundTiming timing) {
        this.target = target;
        this.timing = timing;
    }

    /** Sets each search up with what its cell can do at most, and shows the JIT the paths of a fixed rate. */
    @Override
    public void warm(WarmJvms warmJvms) throws IOException {
        searches.clear();
        for (String label : warmJvms.contenders()) {
            for (Point point : warmJvms.points) {
                WarmingJvm jvm = warmJvms.unmeasured(label);
                RateSearch search = new RateSearch(
                        target,
                        jvm.take(TurnPlan.whole(point, timing.turn().dividedBy(5)))
                                .perSecond(),
                        timing.turns());
                jvm.take(TurnPlan.whole(
                        point.withRate(search.rate()), timing.turn().dividedBy(2)));
                searches.put(new WarmJvms.Cell(label, point), search);
            }
        }
    }

    @Override
    public void measure(WarmJvms warmJvms) throws IOException {
        int expected = searches.size() * timing.turns();
        while (!searches.isEmpty()) {
            // The cells of a point stay together, in an order that varies.
            List<WarmJvms.Cell> cells = Schedule.shuffled(List.copyOf(searches.keySet()), warmJvms.random);
            cells.sort(Comparator.comparing(WarmJvms.Cell::point, Point.ORDER));
            long seed = warmJvms.random.nextLong();
            for (WarmJvms.Cell cell : cells) {
                warmJvms.listener.measuring(
                        timing.turn()
                                .multipliedBy(
                                        Math.min(expected, warmJvms.turns().size())),
                        timing.turn().multipliedBy(expected));
                RateSearch search = requireNonNull(searches.get(cell));
                Turn turn = warmJvms.jvm(cell.contender())
                        .take(TurnPlan.whole(cell.point().withRate(search.rate()), timing.turn())
                                .withSeed(seed));
                warmJvms.store(turn);
                search.learn(turn);
            }
            searches.values().removeIf(RateSearch::isDone);
        }
    }
}
