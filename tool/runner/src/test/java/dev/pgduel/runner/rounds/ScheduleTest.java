package dev.pgduel.runner.rounds;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.scenario.Scenario;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {

    private static final Duration LONG = Duration.ofMillis(400);
    private static final Planner CLOSED =
            new Planner(new Scenario.RoundTiming(Duration.ofMillis(20), 45, Duration.ZERO), LONG, false, false);

    private static List<Schedule.Series> schedule(long seed) {
        List<Planner.Turns> points = List.of(
                CLOSED.at(Point.ofThreads(5), Duration.ZERO, 0),
                CLOSED.at(Point.ofThreads(10), Duration.ofMillis(50), 0));
        return Schedule.of(List.of("a", "b", "c"), points, 1, new Random(seed));
    }

    @Test
    void theSeedFixesAnOrderInWhichEveryCellGetsItsTurns() {
        assertThat(schedule(1)).isEqualTo(schedule(1)).isNotEqualTo(schedule(2));
        assertThat(schedule(1).stream()
                        .collect(groupingBy(
                                series -> series.turn().point().threads() + " "
                                        + series.turn().kind(),
                                summingLong(series -> Collections.frequency(series.contenders(), "b")))))
                .isEqualTo(Map.of("5 SHORT", 45L, "5 LONG", 1L, "10 WHOLE", 2L));
    }

    @Test
    void theTurnsThatAreComparedFollowEachOtherInAnOrderThatVaries() {
        List<List<String>> blocks = schedule(1).stream()
                .flatMap(series -> IntStream.range(0, series.contenders().size() / 3)
                        .mapToObj(block -> series.contenders().subList(3 * block, 3 * block + 3)))
                .toList();
        assertThat(blocks).hasSize(48).allSatisfy(block -> assertThat(block).containsExactlyInAnyOrder("a", "b", "c"));
        assertThat(Set.copyOf(blocks)).hasSize(6);
        assertThat(LongStream.range(0, 20)
                        .mapToObj(seed ->
                                schedule(seed * 7_919).get(0).turn().point().threads()))
                .contains(5, 10);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 4, 20, 45, 400",
        "5, 10, 50, 18, 400",
        "30, 60, 300, 3, 600",
        "50, 100, 1000, 2,",
        "400, 800, 8000, 2,"
    })
    void slowCallsMakeTurnsLongerAndFewer(
            long callMillis, long rampMillis, long turnMillis, int count, Long latencyMillis) {
        Planner.Turns turns = CLOSED.at(Point.ofThreads(5), Duration.ofMillis(callMillis), 0);
        assertThat(turns.each().ramp()).hasMillis(rampMillis);
        assertThat(turns.each().length()).hasMillis(turnMillis);
        assertThat(turns.count()).isEqualTo(count);
        assertThat(
                        turns.latencyTurn() == null
                                ? null
                                : turns.latencyTurn().length().toMillis())
                .isEqualTo(latencyMillis);
    }

    @ParameterizedTest
    @CsvSource({
        "50, 8, 1, 400, 1",
        "50, 24, 1, 1200, 1",
        "50, 100, 1, 1000, 5",
        "3000, 2, 1, 3000, 2",
        "50, 8, 100, 2000, 1"
    })
    void onSeveralCoresEveryTurnSettlesForASecondAndGivesEveryFigure(
            long turnMillis, int turns, long callMillis, long windowMillis, int count) {
        Scenario.RoundTiming timing =
                new Scenario.RoundTiming(Duration.ofMillis(turnMillis), turns, Duration.ofMinutes(1));

        Planner.Turns planned =
                new Planner(timing, LONG, false, true).at(Point.ofThreads(5), Duration.ofMillis(callMillis), 0);

        assertThat(planned.each().ramp()).hasSeconds(1);
        assertThat(planned.each().length()).hasMillis(windowMillis);
        assertThat(planned.count()).isEqualTo(count);
        assertThat(planned.latencyTurn()).isNull();
    }

    /** At 256 of 400 calls a second, a queue forgets its start in 1 / (400 * 0.2^2) s, which is 62.5 ms. */
    @ParameterizedTest
    @CsvSource({
        "2000, 1, 20000, 500, 30",
        "2000, 50, 20000, 1000, 15",
        "5, 1, 20000, 2000, 7",
        "256, 1, 400, 1250, 12",
        "500, 1, 400, 5000, 3",
        "2000, 1, 0, 500, 30"
    })
    void aRateHasOneKindOfTurnThatSlowCallsAndAFullPoolMakeLonger(
            int rate, long callMillis, double capacity, long turnMillis, int count) {
        Planner.Turns turns = new Planner(
                        new Scenario.RoundTiming(Duration.ofMillis(500), 30, Duration.ZERO), LONG, false, false)
                .at(Point.ofThreads(200).withRate(rate), Duration.ofMillis(callMillis), capacity);
        assertThat(turns.each().kind()).isEqualTo(Turn.Kind.WHOLE);
        assertThat(turns.latencyTurn()).isNull();
        assertThat(turns.each().length()).hasMillis(turnMillis);
        assertThat(turns.count()).isEqualTo(count);
    }
}
