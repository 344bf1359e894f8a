package dev.pgduel.runner.sustain;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DiskGuardTest {
    private static final long MB = 1 << 20;

    @Test
    void stopsWithItsReserveAndFourSecondsOfWritingLeft() {
        DiskGuard guard = new DiskGuard(10_000 * MB, 1_200 * MB);
        long free = 1_200;
        do {
            free -= 100;
        } while (!guard.mustStop(free * MB));
        assertThat(free).isEqualTo(800);
    }

    @Test
    void aLargeDiskIsNotLeftATwentiethEmpty() {
        assertThat(new DiskGuard(4_000_000 * MB, 3_000 * MB).mustStop(2_990 * MB))
                .isFalse();
    }
}
