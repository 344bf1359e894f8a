package dev.pgduel.report.diff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.MadeRun;
import dev.pgduel.report.read.MadeFiles;
import dev.pgduel.report.read.Sources;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.gate.Side;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.summary.GateResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
    private static final Path CASES = Path.of("src/test/resources/cases");
    private static final Sources SOURCES = new Sources(null, false);

    @TempDir
    Path folder;

    private static Side forks(double... scores) {
        return new Side(
                MadeFiles.read("[" + MadeFiles.jmhRow("a", "thrpt", "ops/s", scores) + "]")
                        .summary(),
                null);
    }

    private static Diff diff(Path old, Path fresh, String limits) {
        return Diff.gated(Diff.read(old, SOURCES), Diff.read(fresh, SOURCES), Limits.parse(limits));
    }

    private static Diff diff(String name, String limits) {
        return diff(CASES.resolve(name + "/old"), CASES.resolve(name + "/new"), limits);
    }

    private Diff diff(MadeRun old, MadeRun fresh, String limits) throws IOException {
        Path both = Files.createTempDirectory(folder, "runs");
        return diff(old.store(both.resolve("old")), fresh.store(both.resolve("new")), limits);
    }

    private static String answer(Diff diff) {
        return String.join("\n", diff.analysis().report().answer());
    }

    @Test
    void failsOnlyWhenSurelySlowerByMoreThanTheLimit() {
        Side old = forks(100, 102, 98);

        assertThat(Diff.gated(old, forks(80, 82, 78), Limits.of(0.05)).outcome())
                .isEqualTo(GateResult.Outcome.FAILED);
        assertThat(Diff.gated(old, forks(80, 82, 78), Limits.of(0.25)).outcome())
                .isEqualTo(GateResult.Outcome.PASSED);
        assertThat(Diff.of(old, forks(80, 82, 78)).outcome()).isEqualTo(GateResult.Outcome.PASSED);
        assertThat(Diff.gated(old, forks(120, 122, 118), Limits.of(0.05)).outcome())
                .isEqualTo(GateResult.Outcome.PASSED);
        assertThat(Diff.gated(old, forks(50, 120, 80), Limits.of(0.05)).outcome())
                .as("slower on average, but not surely")
                .isEqualTo(GateResult.Outcome.UNDECIDED);
        assertThat(answer(Diff.gated(old, forks(10, 11), Limits.of(0.05))))
                .contains("the new side has too few samples: 2 of the 3 forks");
    }

    @Test
    void requestsThatFailFastAreNoSpeedAndFailTheGate() {
        Diff diff = diff("gate-errors", "50%");

        assertThat(diff.outcome()).isEqualTo(GateResult.Outcome.FAILED);
        assertThat(answer(diff))
                .contains("the share of errors is 70.00 points more")
                .doesNotContain("Slower");
        assertThat(diff.analysis().summary().comparisons())
                .hasSize(2)
                .allSatisfy(each -> assertThat(each.ratio().estimate()).isCloseTo(0.896, within(0.001)));
        assertThat(diff("gate-errors", "rate:50%,errors:80%").outcome()).isEqualTo(GateResult.Outcome.PASSED);
    }

    @Test
    void atAFixedRateTheLatencyFailsTheGate() {
        assertThat(diff("gate-latency", "5%").outcome()).isEqualTo(GateResult.Outcome.FAILED);
        assertThat(answer(diff("gate-latency", "p99:10%"))).contains("the p99 is 37.8x", "past the limit of 10%");
        assertThat(answer(diff("gate-latency", "rate:5%"))).startsWith("The gate against the old side passed.");
    }

    @Test
    void aForkThatDidNothingIsNamedAndNeverPasses() {
        Path whole = CASES.resolve("gate-dead-fork/old.json");
        Path dead = CASES.resolve("gate-dead-fork/new.json");

        assertThat(diff(whole, dead, "5%").outcome()).isEqualTo(GateResult.Outcome.FAILED);
        assertThat(answer(diff(whole, dead, "5%"))).contains("sample 3 of 4");
        assertThat(diff(whole, dead, "5%")
                        .analysis()
                        .summary()
                        .comparisons()
                        .get(0)
                        .ratio()
                        .estimate())
                .isCloseTo(0.75, within(0.001));
        assertThat(diff(dead, whole, "5%").outcome()).isEqualTo(GateResult.Outcome.UNDECIDED);
    }

    @Test
    void aTestThatWroteNoSampleFailsTheGate() throws IOException {
        FileUtils.copyDirectory(CASES.resolve("gate-errors/old").toFile(), folder.toFile());
        Files.writeString(folder.resolve("4.jtl"), MadeFiles.JTL_HEADER);

        assertThat(answer(diff(CASES.resolve("gate-errors/old"), folder, "5%")))
                .contains("Total failed, because no call succeeded in its sample 4 of 4");
    }

    @Test
    void aRunsErrorsAndItsLatencyAtAFixedRateCountToo() throws IOException {
        MadeRun old = new MadeRun().with("a", 10_000);
        MadeRun failing = new MadeRun().with("a", 10_000);
        failing.errors = Map.of("57P01", 100L);
        MadeRun late = new MadeRun().with("a", 10_000);
        late.latencyMicros = Map.of("a", 200);
        old.rate = failing.rate = late.rate = 10_000;

        assertThat(answer(diff(old, failing, "5%"))).contains("the share of errors is 0.99 points more");
        assertThat(answer(diff(old, late, "5%"))).contains("the mean latency is 2.000x");
        assertThat(diff(old, old, "rate:5%,cpu:1%,bytes:1%,p50:1%").outcome()).isEqualTo(GateResult.Outcome.PASSED);
    }

    @Test
    void whatCannotBeJudgedGetsItsRealReason() throws IOException {
        MadeRun old = new MadeRun().with("a", 5_000).with("b", 5_000);
        MadeRun cold = new MadeRun().with("a", 5_000).with("b", 5_000);
        cold.cold = "b";

        assertThat(answer(diff(old, cold, "5%")))
                .contains("b at 5 threads", "still warming")
                .doesNotContain("too few");
        assertThat(answer(diff(old, new MadeRun().with("a", 5_000), "5%")))
                .contains("b at 5 threads", "the new side lacks it");
        MadeRun sparse = new MadeRun().with("a", 5_000).with("b", 500);
        assertThat(answer(diff(sparse, sparse, "p99:10%"))).contains("no p99, or too few calls for one");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0.05 | with its % sign",
                "5%,p99:1% | is not a limit",
                "tail:5% | Choose from: rate",
                "p99:1%,p99:2% | two limits",
                "100% | cannot fall"
            })
    void aLimitThatCannotBeReadIsRefused(String text, String cause) {
        assertThatThrownBy(() -> Limits.parse(text)).hasMessageContaining(cause);
    }

    @Test
    void saysWhatElseDifferedBetweenTwoRuns() throws IOException {
        Path old = new MadeRun().with("a", 10_000).store(folder.resolve("old"));
        Path fresh = new MadeRun().with("a", 8_000).with("b", 1).store(folder.resolve("new"));
        Path manifest = fresh.resolve(StoredRun.MANIFEST);
        Files.writeString(manifest, Files.readString(manifest).replace("\"17\"", "\"25\""));

        Diff diff = diff(old, fresh, "5%");

        assertThat(diff.outcome()).isEqualTo(GateResult.Outcome.FAILED);
        assertThat(diff.analysis().print(Analysis.Format.TEXT))
                .contains(
                        "machine's drift", "JVM: made made 17 -> made made 25", "Only one side has", "a at 5 threads");
    }

    @Test
    void theGatePassesOnlyWhatItHasShown() {
        Side old = forks(1_000, 1_010, 990);
        Limits limits = Limits.of(0.05);

        assertThat(Diff.gated(old, forks(1_005, 995, 1_000), limits).outcome()).isEqualTo(GateResult.Outcome.PASSED);
        assertThat(Diff.gated(old, forks(800, 810, 790), limits).outcome()).isEqualTo(GateResult.Outcome.FAILED);
        Diff noisy = Diff.gated(old, forks(700, 1_100, 800), limits);
        assertThat(noisy.outcome()).isEqualTo(GateResult.Outcome.UNDECIDED);
        assertThat(answer(noisy))
                .startsWith("The gate against the old side is undecided.")
                .contains("either side of the limit of 5%", "more forks");
    }
}
