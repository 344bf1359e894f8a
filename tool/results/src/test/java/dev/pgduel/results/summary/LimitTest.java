package dev.pgduel.results.summary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitTest {
    private static final Manifest.Machine MACHINE = new Manifest.Machine("Linux", "made", 2, 1, null, 1);

    @ParameterizedTest
    @CsvSource({
        "50, 5000, 790, 40, 30, pool", "4, 5000, 790, 40, 30, network", "50, 0, 40000, 30, 15, client",
        "50, 0, 10000, 20, 170, server", "50, 0, 100, 40, 30, pool", "2, 0, 100, 40, 30, server"
    })
    void namesWhatHeldACellBack(
            int threads, long delayMicros, double perSecond, double clientMicros, double serverMicros, String layer) {
        Figures figures = new Figures(1L, 0L, Latency.NONE, new Figures.Cost(1.0, clientMicros, serverMicros, null));
        Cell cell = new Cell(
                "a", new Point(threads, 4, delayMicros, null), 4, Interval.point(perSecond), figures, null, List.of());
        assertThat(Limit.of(cell, false, 1, MACHINE).orElseThrow().layer()).hasToString(layer);
    }

    @ParameterizedTest
    @CsvSource({"45, 20, client", "20, 45, server"})
    void withSplitCoresTheBusierHalfIsTheLimit(double clientMicros, double serverMicros, String layer) {
        Figures figures = new Figures(1L, 0L, Latency.NONE, new Figures.Cost(1.0, clientMicros, serverMicros, null));
        Cell cell = new Cell(
                "a",
                new Point(50, 4, 0L, null).withCores(Cores.SPLIT),
                4,
                Interval.point(20_000),
                figures,
                null,
                List.of());

        assertThat(Limit.of(cell, false, 1, MACHINE).orElseThrow())
                .extracting(
                        limit -> limit.layer().toString(),
                        limit -> limit.evidence().split(";", 2)[0])
                .containsExactly(layer, "its half of the machine is busy");
    }

    @ParameterizedTest
    @CsvSource({"POOL, 3.8, server", "POOL, 1.0, pool", "CLIENT, 3.8, client"})
    void aFullDatabaseMachineIsTheLimitUnlessTheClientIsFullToo(
            Limit.Part seenFromHere, double busyCores, String layer) {
        Limit limit = new Limit("a", Point.NONE, seenFromHere, "calls queue")
                .given(new Evidence.ServerLoad("a", Point.NONE, 4, busyCores, 0, 0));
        assertThat(limit.layer()).hasToString(layer);
        assertThat(limit.evidence()).contains(busyCores + " of 4 cores");
    }
}
