package dev.pgduel.report.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.GateReport;
import dev.pgduel.report.MadeRun;
import dev.pgduel.results.gate.Gate;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.gate.RunGate;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.summary.GateResult;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RunGateTest {

    private static Gate gate(MadeRun made, String limits) {
        return RunGate.of(made.build(), Limits.parse(limits));
    }

    /** The machine drifts by far more between rounds than the two differ. */
    private static MadeRun withCpu(double factor) {
        MadeRun made = new MadeRun().with("old", 20_000).with("new", 20_000).with("control", 20_000);
        made.rounds = 5;
        Random random = new Random(1);
        made.cpuFactor = (label, round) ->
                (label.equals("new") ? factor : 1) * (1 + 0.3 * round) * (1 + 0.01 * random.nextGaussian());
        return made;
    }

    @Test
    void tenPercentMoreCpuFailsALimitOfThreeAndAnIdenticalCopyPasses() throws IOException {
        Gate burning = gate(withCpu(1.1), "cpu:3%");
        assertThat(burning.outcome()).isEqualTo(GateResult.Outcome.FAILED);
        assertThat(GateReport.lead(burning, Analysis.of(withCpu(1.1).build(), null), "old", String::valueOf)
                        .print(Analysis.Format.TEXT))
                .contains("The gate against old failed.", "new overall");
        assertThat(gate(withCpu(1), "cpu:3%,p99:10%").outcome()).isEqualTo(GateResult.Outcome.PASSED);
    }

    @Test
    void everyCostGetsARatioAndAVerdict() {
        MadeRun made = withCpu(0.64);
        made.latencyMicros = Map.of("new", 200);
        assertThat(Analysis.of(made.build(), null).summary().costs())
                .filteredOn(cost -> cost.contender().equals("new") && cost.threads() == null)
                .extracting(cost -> cost.metric() + " " + cost.verdict() + " "
                        + Math.round(10 * cost.ratio().estimate()))
                .containsExactly(
                        "p50 higher 20", "p95 higher 20", "p99 higher 20", "cpu lower 6", "bytes equivalent 10");
    }

    @Test
    void errorsFailAndWhatCannotBeCheckedNeverPasses() throws IOException {
        MadeRun failing = withCpu(1);
        failing.errorsOf = Map.of("new", Map.of("40001", 500L));
        assertThat(gate(failing, "cpu:3%").outcome()).isEqualTo(GateResult.Outcome.FAILED);
        MadeRun cold = withCpu(1);
        cold.cold = "new";
        assertThat(gate(cold, "cpu:3%").outcome()).isEqualTo(GateResult.Outcome.UNDECIDED);
        MadeRun coarse = withCpu(1);
        coarse.command = RunKind.HTTP;
        assertThat(gate(coarse, "p99:10%").result().toString()).contains("JMeter's clock");
    }

    @Test
    void atAFixedRateThePrecisionIsThatOfTheP99() {
        MadeRun made = withCpu(1);
        made.rate = 20_000;
        made.latencyMicros = Map.of("new", 200);
        var summary = Analysis.of(made.build(), null).summary();
        assertThat(summary.comparisons())
                .filteredOn(each -> each.contender().equals("new") && each.threads() == null)
                .extracting(each -> Math.round(summary.decidingRatio(each).estimate()))
                .containsExactly(2L);
        assertThat(summary.widestMargin())
                .as("every round has the same p99, and another rate")
                .isLessThan(1e-6);
    }

    @Test
    void roundTripsThatDifferAreANoteAndNoWarning() {
        MadeRun made = withCpu(1);
        made.evidence = new Evidence(
                List.of(withRoundTrips("old", 1.1), withRoundTrips("new", 1.4)), List.of(), List.of(), List.of());
        assertThat(Analysis.of(made.build(), null).print(Analysis.Format.MARKDOWN))
                .contains("A call takes 1.1 round trips with old; 1.4 round trips with new.")
                .doesNotContain("unequal-work");
    }

    private static Evidence.Explanation withRoundTrips(String contender, double roundTrips) {
        return new Evidence.Explanation(contender, roundTrips, "", 1, 1, 0.0, "text", "text", null, null, null);
    }
}
