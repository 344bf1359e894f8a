package dev.pgduel.cli.run;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.analysis.run.Point;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static List<Schedule.Slot> schedule(long seed) {
        return Schedule.of(
                List.of("a", "b", "c"), List.of(Point.ofThreads(5), Point.ofThreads(10)), 4, new Random(seed));
    }

    @Test
    void theSeedFixesAnOrderInWhichEveryCellGetsItsTurns() {
        assertThat(schedule(1)).isEqualTo(schedule(1)).isNotEqualTo(schedule(2));
        assertThat(schedule(1).stream()
                        .collect(groupingBy(slot -> slot, counting()))
                        .values())
                .hasSize(6)
                .containsOnly(4L);
    }
}
