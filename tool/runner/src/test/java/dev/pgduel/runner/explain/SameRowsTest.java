package dev.pgduel.runner.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.Rows;
import dev.pgduel.results.store.Evidence;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SameRowsTest {
    private static Observation seen(String label, Object... values) {
        List<Rows> replies = List.of(new Rows(1, Arrays.asList(values)));
        return new Observation(
                new Evidence.Explanation(label, 1.0, "", 0, 0, 0.0, "", "", 1, 1, null),
                Map.of("select", replies),
                Map.of("select", replies));
    }

    @Test
    void theSameValueInAnotherJavaTypeIsTheSame() {
        Observation base = seen("a", new BigDecimal("1.50"), Timestamp.from(Instant.EPOCH));
        assertThat(SameRows.check(List.of(base, seen("b", 1.5, Instant.EPOCH.atOffset(ZoneOffset.ofHours(2))), base)))
                .endsWith("gets the same rows.");
    }

    @Test
    void anotherValueFailsUnlessTheControlGotAnotherToo() {
        assertThatThrownBy(
                        () -> SameRows.check(List.of(seen("a", 1, "x"), seen("b", 1, null), seen("control", 1, "x"))))
                .hasMessageContainingAll("b and a", "column 2");
        assertThat(SameRows.check(List.of(seen("a", 1, "x"), seen("b", 1, "y"), seen("control", 1, "z"))))
                .contains("apart from 1 column");
    }

    @Test
    void eachLibrarysOwnInfinityIsTheSame() {
        Observation base =
                seen("a", new Timestamp(9_223_372_036_825_200_000L), new Timestamp(-9_223_372_036_832_400_000L));

        assertThat(SameRows.check(List.of(base, seen("b", LocalDateTime.MAX, LocalDateTime.MIN), base)))
                .endsWith("gets the same rows.");
        assertThatThrownBy(() -> SameRows.check(List.of(
                        seen("a", Timestamp.from(Instant.EPOCH)),
                        seen("b", Instant.ofEpochSecond(1).atOffset(ZoneOffset.UTC)),
                        seen("control", Timestamp.from(Instant.EPOCH)))))
                .hasMessageContaining("different rows");
    }
}
