package dev.pgduel.runner.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.ScriptCounts;
import dev.pgduel.results.store.Warning;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ScriptWatchTest {
    private final AtomicLong second = new AtomicLong();
    private final ScriptWatch watch =
            new ScriptWatch(List.of(new Script("queue", 1, List.of(), List.of())), second::get);

    private void at(long now, long calls, long unchanged, long notFound) {
        second.set(now);
        watch.update("jvm", List.of(new ScriptCounts(calls, calls, unchanged, notFound)));
    }

    @Test
    void aQueueThatRunsDryIsNamedWithTheShareSinceThen() {
        at(1, 2_000, 0, 0);
        watch.measuringBegins();
        at(7, 6_000, 3_000, 0);
        at(8, 12_000, 9_000, 0);

        assertThat(watch.writingCalls()).isEqualTo(12_000);
        assertThat(watch.warnings())
                .singleElement()
                .extracting(Warning::message)
                .asString()
                .startsWith(
                        "A statement of the script queue changed no rows in 90.0% of its calls, from 7 s into the run.");
    }

    @Test
    void aQueryThatAlwaysMissedAThirdIsLeftAloneUntilItMissesMore() {
        at(1, 900, 0, 300);
        at(2, 1_800, 0, 600);
        assertThat(watch.warnings()).isEmpty();
        at(3, 2_700, 0, 1_500);
        assertThat(watch.warnings())
                .singleElement()
                .extracting(Warning::message)
                .asString()
                .contains("found no rows in 100.0%", "from 3 s");
    }
}
