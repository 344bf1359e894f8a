package dev.pgduel.runner.rounds;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.store.Point;
import dev.pgduel.runner.scenario.Scenario;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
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
    private static final Scenario.Pace PACE = new Scenario.Pace(Duration.ofMillis(20), 40, Duration.ZERO);

    private static List<Schedule.Series> schedule(long seed) {
        Map<Point, Schedule.Turns> points = new LinkedHashMap<>();
        points.put(Point.ofThreads(5), new Schedule.Turns(Duration.ofMillis(20), 45, LONG));
        points.put(Point.ofThreads(10), new Schedule.Turns(Duration.ofSeconds(1), 4, null));
        return Schedule.of(List.of("a", "b", "c"), points, 10, new Random(seed));
    }

    @Test
    void theSeedFixesAnOrderInWhichEveryCellGetsItsTurns() {
        assertThat(schedule(1)).isEqualTo(schedule(1)).isNotEqualTo(schedule(2));
        assertThat(schedule(1).stream()
                        .collect(groupingBy(
                                series -> series.point().threads() + " " + series.kind(),
                                summingLong(series -> Collections.frequency(series.contenders(), "b")))))
                .isEqualTo(Map.of("5 SHORT", 45L, "5 LONG", 1L, "10 WHOLE", 4L));
    }

    @Test
    void theTurnsThatAreComparedFollowEachOtherInAnOrderThatVaries() {
        List<List<String>> blocks = schedule(1).stream()
                .flatMap(series -> IntStream.range(0, series.contenders().size() / 3)
                        .mapToObj(block -> series.contenders().subList(3 * block, 3 * block + 3)))
                .toList();

        assertThat(blocks).hasSize(50).allSatisfy(block -> assertThat(block).containsExactlyInAnyOrder("a", "b", "c"));
        assertThat(Set.copyOf(blocks)).hasSize(6);
        assertThat(LongStream.range(0, 20)
                        .mapToObj(seed -> schedule(seed * 7_919).get(0).point().threads()))
                .contains(5, 10);
    }

    @ParameterizedTest
    @CsvSource({"1, 20, 40, 400", "5, 50, 16, 400", "30, 300, 4, 600", "50, 1000, 4,", "400, 8000, 2,"})
    void slowCallsMakeTurnsLongerAndFewer(long callMillis, long turnMillis, int count, Long latencyMillis) {
        assertThat(Schedule.Turns.of(PACE, LONG, Duration.ofMillis(callMillis)))
                .isEqualTo(new Schedule.Turns(
                        Duration.ofMillis(turnMillis),
                        count,
                        latencyMillis == null ? null : Duration.ofMillis(latencyMillis)));
    }
}
