package dev.pgduel.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProgramsTest {
    /** Linux assigns ports from 32768, and macOS from 49152. */
    @Test
    void aFreePortIsGivenOnceAndIsNoneThatTheSystemAssigns() {
        assertThat(Stream.generate(Programs::freePort).limit(500).toList())
                .doesNotHaveDuplicates()
                .allSatisfy(port -> assertThat(port).isBetween(1_024, 32_767));
    }
}
