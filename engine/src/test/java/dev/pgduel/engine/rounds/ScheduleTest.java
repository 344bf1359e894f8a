package dev.pgduel.engine.rounds;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.format.Point;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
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

    @Test
    void theTurnsThatAreComparedFollowEachOtherInAnOrderThatVaries() {
        List<Schedule.Slot> slots = schedule(1);
        List<List<Schedule.Slot>> blocks = IntStream.range(0, 8)
                .mapToObj(block -> slots.subList(3 * block, 3 * block + 3))
                .toList();

        assertThat(blocks).allSatisfy(block -> {
            assertThat(block).extracting(Schedule.Slot::contender).containsExactlyInAnyOrder("a", "b", "c");
            assertThat(block)
                    .extracting(Schedule.Slot::point)
                    .containsOnly(block.get(0).point());
        });
        assertThat(blocks).extracting(block -> block.get(0).contender()).contains("a", "b", "c");
        assertThat(IntStream.range(0, 4)
                        .mapToObj(pass -> blocks.get(2 * pass).get(0).point().threads()))
                .contains(5, 10);
    }
}
