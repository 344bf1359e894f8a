package dev.pgduel.report.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Public result files, against the values that their own tools and authors gave. */
class SamplesTest {
    private static final Path SAMPLES = Path.of("../../../shared/samples");

    @BeforeEach
    void needTheSamples() {
        assumeTrue(Files.isDirectory(SAMPLES), "the folder of public sample files is not beside this checkout");
    }

    private static Summary read(String file, String baseline, boolean ends) {
        return new Sources(baseline, ends).read(List.of(SAMPLES.resolve(file))).summary();
    }

    @Test
    void the2018TableGivesItsAuthorsRegressionBesideThePairedRatio() {
        Summary summary = read("adba-2018/performance-data-pgadba.csv", "sync", false);
        Comparison overall = summary.comparison("async", Point.NONE).orElseThrow();
        assertThat(overall.regression().slope()).isCloseTo(1.1657, within(5e-5));
        assertThat(overall.regression().intercept()).isCloseTo(-64.85, within(5e-3));
        assertThat(summary.comparisons())
                .extracting(each -> Numbers.ratio(each.ratio().estimate()))
                .containsExactly("1.126", "1.103", "1.034", "1.127", "1.201", "1.127", "1.171");
        assertThat(summary.comparison("async", Point.ofThreads(10))
                        .orElseThrow()
                        .verdict())
                .isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(summary.has(Warning.Kind.CORRELATED_ROWS)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "pg-client-sample-mode.json, 10, sample, s/op, 3.7081841664, 2",
        "bin-packing-nan-errors.json, 6, thrpt, ops/s, 28.730127889402016, 1",
        "fs2-five-forks.json, 9, thrpt, ops/s, 61.13783674481722, 5",
        "ojalgo-decimal-comma.csv, 28, thrpt, ops/min, 50883.752164, 1"
    })
    void aJmhFileGivesACellForEachRow(String file, int rows, String mode, String unit, double score, int forks) {
        Summary summary = read("jmh/" + file, null, false);
        assertThat(summary.cells()).hasSize(rows).allMatch(cell -> cell.rounds().size() == forks);
        assertThat(summary.cells().get(0).score())
                .extracting("mode", "unit", "score")
                .containsExactly(mode, unit, score);
        assertThat(summary.has(Warning.Kind.TOO_FEW_SAMPLES)).isEqualTo(forks < 3);
        assertThat(summary.comparisons().stream().allMatch(each -> each.verdict() == Verdict.INCONCLUSIVE))
                .isEqualTo(forks < 3);
    }

    @ParameterizedTest
    @CsvSource({
        "HTMLReportTestFile.csv, false, 255, 3, 235.474510, 4.236936",
        "sample_log1c.jtl, false, 2000, 0, 180.31, 11.965301",
        "sample_log1c.jtl, true, 2000, 0, 180.31, 11.827111",
        "multiLineCSV.jtl, false, 2, 1, 1008, 0.976086"
    })
    void aJtlGivesItsTotal(String file, boolean ends, long samples, long errors, double meanMillis, double perSecond) {
        Cell total =
                read("jmeter/" + file, null, ends).cellsOf("Total", Point.NONE).get(0);
        assertThat(total.figures()).extracting("calls", "errors").containsExactly(samples, errors);
        assertThat(total.figures().latency().meanMicros() / 1e3).isCloseTo(meanMillis, within(5e-3));
        assertThat(total.perSecond().estimate()).isCloseTo(perSecond, within(1e-6));
    }

    @Test
    void everyLabelAgreesWithJmetersDashboard() throws IOException {
        JsonNode dashboard = Json.MAPPER.readTree(
                SAMPLES.resolve("jmeter/HTMLReportExpect.json").toFile());
        assertThat(read("jmeter/HTMLReportTestFile.csv", null, false).cells())
                .hasSize(3)
                .allSatisfy(cell -> {
                    JsonNode expected = dashboard.get(cell.contender());
                    JsonNode found = Json.MAPPER.valueToTree(cell);
                    Map.of(
                                    "mean",
                                    "meanMicros",
                                    "median",
                                    "p50Micros",
                                    "min",
                                    "minMicros",
                                    "max",
                                    "maxMicros",
                                    "pct1",
                                    "p90Micros",
                                    "pct2",
                                    "p95Micros",
                                    "pct3",
                                    "p99Micros")
                            .forEach((theirs, ours) -> assertThat(
                                            found.get(ours).asDouble() / 1e3)
                                    .isCloseTo(expected.get(theirs + "ResTime").asDouble(), within(1e-6)));
                    assertThat(cell.perSecond().estimate())
                            .isCloseTo(expected.get("throughput").asDouble(), within(1e-9));
                });
    }
}
