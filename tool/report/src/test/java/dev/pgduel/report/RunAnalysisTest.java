package dev.pgduel.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.report.document.Report;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunAnalysisTest {
    private final MadeRun made = new MadeRun()
            .with("base", 10_000)
            .with("slow", 5_000)
            .with("good", 12_000)
            .with("piped", 20_000)
            .with("control", 10_000);

    private Analysis analysis() {
        return Analysis.of(made.build(), null);
    }

    @Test
    void namesTheWinnerAndTheBestWithoutPipelining() {
        Report report = analysis().report();
        assertThat(report.answer().get(0)).isEqualTo("piped is the fastest.");
        assertThat(report.answer().get(1)).startsWith("Without pipelining, good is the fastest");
        assertThat(report.answer())
                .anyMatch(line -> line.matches("piped: overall (1\\.99|2\\.00)x .*a slow query delays the rest\\."));
        assertThat(analysis().print(Analysis.Format.MARKDOWN))
                .containsPattern("\\| slow \\| 0\\.(499|50\\d) .* slower")
                .contains(
                        "For base, slow, good, piped and control alike, JVM µs/call: 20; bytes/call: 1,500; peak threads: 20");
        assertThat(analysis().print(Analysis.Format.MARKDOWN)).contains("calls queue for a connection");
        assertThat(report.warnings()).isEmpty();
    }

    @Test
    void namesNoWinnerAmongEquals() {
        assertThat(Analysis.of(
                                new MadeRun()
                                        .with("a", 1e4)
                                        .with("b", 1e4)
                                        .with("control", 1e4)
                                        .build(),
                                null)
                        .report()
                        .answer())
                .first()
                .asString()
                .contains("no clear winner");
    }

    @Test
    void jsonHasTheContractedFields() throws IOException {
        JsonNode json = Json.MAPPER.readTree(analysis().print(Analysis.Format.JSON));
        JsonNode cell = json.at("/cells/0");
        assertThat(cell.fieldNames())
                .toIterable()
                .contains(
                        "contender",
                        "threads",
                        "pool",
                        "delayMicros",
                        "calls",
                        "errors",
                        "perSecond",
                        "meanMicros",
                        "p50Micros",
                        "p99Micros",
                        "bytesPerCall",
                        "cpuMicrosPerCall");
        assertThat(cell.has("p999Micros"))
                .as("only 30 of 30,000 calls lie beyond it")
                .isFalse();
        assertThat(cell.at("/perSecond/estimate").asDouble()).isCloseTo(10_000, withinPercentage(1));
        assertThat(json.at("/comparisons/0/threads").isNull()).isTrue();
        assertThat(json.at("/comparisons/0/ratio/estimate").asDouble()).isCloseTo(0.5, withinPercentage(1));
        assertThat(json.at("/comparisons/0/verdict").asText()).isEqualTo("slower");
    }

    @Test
    void aJvmStillWarmingGetsNoVerdict() {
        made.cold = "slow";
        Summary summary = analysis().summary();
        assertThat(summary.has(Warning.Kind.STILL_WARMING)).isTrue();
        assertThat(Analysis.of(made.build(), null).print(Analysis.Format.TEXT))
                .contains("A JVM of slow was still warming", "inconclusive");
        assertThat(summary.comparisons())
                .allMatch(each -> (each.verdict() == Verdict.INCONCLUSIVE)
                        == each.contender().equals("slow"));
    }

    @Test
    void warnsOfErrorsABusyWaitAndAControlThatDiffers() {
        made.with("control", 8_000).errors = Map.of("57P01", 2L);
        made.waitingCpuNanos = 1_000_000_000;
        assertThat(analysis().summary().warnings())
                .extracting(Warning::kind)
                .contains(Warning.Kind.ERRORS, Warning.Kind.NOT_IDLE, Warning.Kind.CONTROL_DIFFERS);
        assertThat(analysis().report().answer().get(0)).startsWith("Do not act on this run");
    }

    @Test
    void aSmokeTestGivesNoRatioOrRank() {
        made.quick = true;
        assertThat(analysis().print(Analysis.Format.TEXT))
                .contains("smoke test")
                .doesNotContainPattern("fastest|faster|ratio|\\dx");
        assertThat(analysis().summary().comparisons()).isNotEmpty().allMatch(each -> each.ratio() == null);
    }

    @Test
    void aRunCutOffInMidLineKeepsItsWholeTurns(@TempDir Path folder) throws IOException {
        Files.writeString(
                made.store(folder).resolve(StoredRun.TURNS), "{\"round\":4,\"conte", StandardOpenOption.APPEND);
        StoredRun run = StoredRun.read(folder);
        assertThat(run.turns()).isEqualTo(made.build().turns());
        assertThat(Analysis.of(run, null).summary().has(Warning.Kind.TRUNCATED)).isTrue();
    }

    @Test
    void aRealRunInTheFirstFormatOpensWhole() {
        StoredRun run = StoredRun.read(Path.of("src/test/resources/runs/format-1"));
        Summary summary = Analysis.of(run, null).summary();
        assertThat(run.turns()).hasSize(5 * 2 * 2 * 3);
        assertThat(summary.comparison("vertx-pipelined", new Point(null, 4, 5_000L, null))
                        .orElseThrow()
                        .ratio()
                        .estimate())
                .isCloseTo(12.719, within(1e-3));
        assertThat(summary.causes().why().explanations()).hasSize(4);
    }

    @Test
    void aRunNeverOverwritesAnother(@TempDir Path folder) throws IOException {
        made.store(folder);
        assertThatThrownBy(() -> RunFolder.claim(folder, "")).hasMessageContaining("never overwrites");
    }
}
