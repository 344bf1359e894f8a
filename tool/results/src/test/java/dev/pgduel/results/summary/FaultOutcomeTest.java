package dev.pgduel.results.summary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.store.CureTest;
import dev.pgduel.results.store.Fault;
import dev.pgduel.results.store.FaultTrial;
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
                0,
                null));
    }

    @ParameterizedTest
    @CsvSource({"true, x y", "false, ''"})
    void adviceIsACureOnlyOfASymptomThatNeverCameWithIt(boolean advisedAlwaysRecovers, String cure) {
        add(List.of(), 1, false);
        add(List.of(), 2, true);
        add(List.of("x", "y"), 1, true);
        add(List.of("x", "y"), 2, advisedAlwaysRecovers);

        assertThat(FaultOutcome.of(trials, null).get(0).cures())
                .singleElement()
                .extracting(found -> String.join(" ", found.options()))
                .isEqualTo(cure);
    }

    @ParameterizedTest
    @CsvSource({"true, 0, x", "false, 0, ''", "true, 1, ''"})
    void aCureMustHoldWhileBusyAndDoNoHarm(boolean recoversWhileBusy, int failedWhenHealthy, String cure) {
        add(List.of(), 1, false);
        add(List.of("x"), 1, true);
        add(List.of("x"), 0, recoversWhileBusy);
        CureTest test = new CureTest(
                "a+[x]",
                List.of(CureTest.Busy.of(trials.remove(2))),
                new CureTest.Healthy(9, failedWhenHealthy, 0, Map.of(), 1),
                1L,
                null);

        assertThat(String.join(
                        " ",
                        FaultOutcome.of(trials, List.of(test))
                                .get(0)
                                .cures()
                                .get(0)
                                .options()))
                .isEqualTo(cure);
        assertThat(FaultOutcome.of(trials, List.of()).get(0).cures().get(0).options())
                .isEmpty();
    }
}
