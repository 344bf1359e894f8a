package dev.pgduel.testbed.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProcessProbeTest {
    @Test
    void theReadingForOtherSystemsAgreesWithTheJdks() {
        ProcessHandle self = ProcessHandle.current();
        Duration before = self.info().totalCpuDuration().orElseThrow();

        assertThat(ProcessProbe.cpuTime(self.pid()).orElseThrow())
                .isPositive()
                .isBetween(
                        before.minusMillis(20),
                        self.info().totalCpuDuration().orElseThrow().plusMillis(20));
    }
}
