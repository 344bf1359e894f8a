package dev.pgduel.harness.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Query;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadTest {
    private static List<Object> draw(String param, int count) {
        List<Object> values = new ArrayList<>();
        SplittableRandom random = new SplittableRandom(1);
        IntStream.range(0, count).forEach(i -> Generator.parse(param).addTo(values, random));
        return values;
    }

    @Test
    void generatorsKeepToTheirRangesWithBothEnds() {
        assertThat(draw("int:-1..1", 100)).containsOnly(-1L, 0L, 1L);
        assertThat(draw("text:2..3", 100)).allMatch(text -> ((String) text).matches("[a-z]{2,3}"));
        assertThat(draw("uuid", 100))
                .doesNotHaveDuplicates()
                .allMatch(uuid -> ((UUID) uuid).version() == 4 && ((UUID) uuid).variant() == 2);
        assertThat(draw("timestamp:1970-01-01..1970-01-01T00:00:01", 100))
                .containsOnly(Instant.EPOCH, Instant.ofEpochSecond(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"int", "int:9..1", "int:a..b", "text:-1", "timestamp:soon..later", "colour"})
    void aBadGeneratorIsRefusedWithTheForms(String param) {
        assertThatThrownBy(() -> Generator.parse(param))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(param, "int:1..1000");
    }

    @Test
    void aTokenInPlaceOfAGeneratorIsNotRepeated() {
        assertThatThrownBy(() -> Generator.parse("access", "hunter2"))
                .hasMessageContaining("--param access")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aValueBecomesTheTypeThatTheServerExpectsOrIsRefused() {
        assertThat(ValueType.INTEGER.convert(7L, ZoneOffset.UTC)).isEqualTo(7);
        assertThat(ValueType.TIMESTAMP_WITH_TIME_ZONE.convert("2020-01-01 02:00:00+02", ZoneOffset.UTC))
                .isEqualTo(OffsetDateTime.parse("2020-01-01T00:00Z"));
        assertThatThrownBy(() -> ValueType.INTEGER.convert(1L << 40, ZoneOffset.UTC))
                .hasMessageContaining("not a value of type integer");
        assertThatThrownBy(() -> ValueType.NUMERIC.convert("1,5", ZoneOffset.UTC))
                .hasMessageContaining("\"1,5\"");
    }

    @Test
    void oneMixedCallInAHundredIsSlow() {
        Workload.Queries calls = new MixedWorkload(1).calls(3);
        assertThat(IntStream.range(0, 1_000)
                        .filter(i -> ((Query.Statement) calls.next())
                                        .sql()
                                        .numbered()
                                        .contains("pg_sleep(0.1)")
                                && calls.isSlow()))
                .hasSize(10);
    }

    @Test
    void noTwoContendersOrPoolsShareASeed() {
        assertThat(Stream.of("Aa", "BB", "p1", "p2")
                        .flatMap(label ->
                                IntStream.range(0, 40).mapToObj(pool -> Seeds.of(Seeds.of(7, 1, label), pool))))
                .hasSize(160)
                .doesNotHaveDuplicates();
        assertThat(Seeds.of(7, 1, "a")).isEqualTo(Seeds.of(7, 1, "a"));
    }
}
