package dev.pgduel.analysis.summary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.format.Fault;
import dev.pgduel.format.FaultTrial;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judgement that a fault is cured. */
class FaultOutcomeTest {
    private final List<FaultTrial> trials = new ArrayList<>();

    private void add(List<String> advice, int round, boolean recovers) {
        trials.add(new FaultTrial(
                advice.isEmpty() ? "a" : "a+" + advice,
                advice.isEmpty() ? null : "a",
                advice,
                Fault.FAILOVER,
                round,
                new FaultTrial.Timeline(100, 0, 0, List.of()),
                Map.of(),
                0,
                0,
                recovers ? 50L : null,
                10,
                0,
                0,
                0));
    }

    @ParameterizedTest
    @CsvSource({"false, true, true, x", "true, true, false, x y", "false, false, false, ''"})
    void anOptionIsACureOnlyOfASymptomThatCameEveryTimeAndNeverWithTheAdvice(
            boolean plainRecoversOnce, boolean advisedAlwaysRecovers, boolean worthATrial, String cure) {
        add(List.of(), 1, false);
        add(List.of(), 2, plainRecoversOnce);
        add(List.of("x", "y"), 1, true);
        add(List.of("x", "y"), 2, advisedAlwaysRecovers);
        assertThat(FaultOutcome.hasCureToFind(trials, "a", Fault.FAILOVER)).isEqualTo(worthATrial);

        add(List.of("x"), 0, true);
        add(List.of("y"), 0, false);
        assertThat(FaultOutcome.of(trials).get(0).cures())
                .singleElement()
                .extracting(found -> String.join(" ", found.options()))
                .isEqualTo(cure);
    }
}
