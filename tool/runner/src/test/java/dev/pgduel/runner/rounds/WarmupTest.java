package dev.pgduel.runner.rounds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.runner.jmh.JmhRig;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WarmupTest {
    private static boolean isWarm(double... ratesAndShares) {
        List<Manifest.WarmupStep> steps = IntStream.range(0, ratesAndShares.length / 2)
                .mapToObj(i -> new Manifest.WarmupStep(i, ratesAndShares[2 * i], ratesAndShares[2 * i + 1]))
                .toList();
        return Warmup.isWarm(steps, JmhRig.WARMUP);
    }

    @Test
    void needsBothAQuietJitAndALevelRate() {
        assertThat(isWarm(3_100, 0.9, 3_100, 0.9, 3_100, 0.9))
                .as("a flat stretch while compiling")
                .isFalse();
        assertThat(isWarm(3_100, 0.9, 3_100, 0.9, 3_100, 0))
                .as("one long compilation")
                .isFalse();
        assertThat(isWarm(9_000, 0, 12_000, 0, 16_000, 0)).as("still rising").isFalse();
        assertThat(isWarm(12_000, 0.9, 19_000, 0.02, 18_500, 0)).isTrue();
    }
}
