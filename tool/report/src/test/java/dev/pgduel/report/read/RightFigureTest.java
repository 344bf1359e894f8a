package dev.pgduel.report.read;

import static dev.pgduel.report.read.MadeFiles.read;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgduel.report.Analysis;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Files that invite a wrong figure. Each expected value is what the tool itself printed, or was put in by hand. */
class RightFigureTest {
    private static final Path CASES = Path.of("src/test/resources/cases");
    private static final String TRANSACTION =
            "rm='Number of samples in transaction : 2, number of failing samples : 0'";

    private static Analysis file(String name) {
        return new Sources(null, false).read(List.of(CASES.resolve(name)));
    }

    private static Cell total(Analysis analysis) {
        return analysis.summary().cellsOf("Total", Point.NONE).get(0);
    }

    @ParameterizedTest
    @CsvSource({"pgbench-sampled, 231.2", "pgbench-short-interval, 234.2", "pgbench-14-skipped, 48.5"})
    void aPgbenchLogGivesTheRateThatPgbenchPrinted(String name, double printed) {
        assertThat(total(file(name)).perSecond().estimate()).isCloseTo(printed, withinPercentage(0.3));
        assertThat(file(name).summary().has(Warning.Kind.SAMPLED)).isEqualTo(name.endsWith("sampled"));
    }

    @Test
    void skippedAndFailedTransactionsAreErrorsInEveryRelease() {
        assertThat(total(file("pgbench-14-skipped")).figures())
                .extracting("calls", "errors")
                .containsExactly(456L, 1_360L);
        assertThat(total(
                                read(
                                        "1700000000 5 50 1 9 11 0 0 0 0 1 7 9 2 3 4\n1700000001 8 80 1 9 11 0 0 0 0 0 0 0 0 0 10\n"))
                        .figures())
                .extracting("calls", "errors")
                .containsExactly(13L, 20L);
        assertThat(total(read("0 1 900 0 1700000000 1000\n0 2 other 0 1700000001 0\n0 3 skipped 0 1700000002 100\n")))
                .extracting(
                        cell -> cell.figures().errors(),
                        cell -> Math.round(1e3 * cell.perSecond().estimate()))
                .containsExactly(2L, 500L);
    }

    @ParameterizedTest
    @CsvSource({
        "pgbench-printed.txt, pgbench with --log",
        "jmh-table.txt, JMH with -rf json",
        "bad-first-row.csv, 'line 2: \"5 (cold)\" is not a number'"
    })
    void aFileWithNoFigureToGiveSaysWhy(String name, String cause) {
        assertThatThrownBy(() -> file(name))
                .isInstanceOf(UnusableFileException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aBinaryBodyInAnXmlJtlIsPassedOver() {
        Figures figures = total(file("control-character.jtl")).figures();

        assertThat(figures).extracting("calls", "errors").containsExactly(3L, 3L);
        assertThat(figures.latency().meanMicros() / 1e3).isCloseTo(277, within(0.5));
        assertThat(read("<testResults><sample t='1' ts='1' s='true' lb='a&amp;&#x62;\1'>\0</sample></testResults>")
                        .summary()
                        .labels())
                .containsExactly("a&b", "Total");
    }

    @Test
    void aLineThatSumsSeveralSamplesCountsThemAll() {
        Analysis csv = read(
                "timeStamp,elapsed,label,success,SampleCount,ErrorCount\n1700000000000,1000,a,false,100,4\n1700000001990,10,a,true,1,0\n");
        Analysis xml = read(
                "<testResults><sample t='1000' ts='1700000000000' s='false' lb='a' sc='100' ec='4'/><sample t='10' ts='1700000001990' s='true' lb='a'/></testResults>");

        assertThat(total(csv).figures())
                .extracting("calls", "errors", "latency.meanMicros", "latency.p99Micros")
                .containsExactly(101L, 4L, 10_000.0, null);
        assertThat(total(csv).perSecond().estimate()).isEqualTo(50.5);
        assertThat(xml.summary().cells()).isEqualTo(csv.summary().cells());
    }

    @Test
    void theSamplesInsideATransactionMakeTheTotal() {
        String parent = "<testResults><sample t='30' ts='1000' s='true' lb='checkout' " + TRANSACTION + ">";
        String children =
                "<httpSample t='10' ts='1000' s='true' lb='a'><httpSample t='1' ts='1' s='true' lb='redirect'/></httpSample><httpSample t='20' ts='1010' s='false' lb='b'/>";

        assertThat(read(parent + children + "</sample></testResults>").summary().cells())
                .extracting(Cell::contender, cell -> cell.figures().calls())
                .containsExactly(tuple("a", 1L), tuple("b", 1L), tuple("checkout", 1L), tuple("Total", 2L));
        assertThat(total(read(parent + "</sample></testResults>")).figures().calls())
                .isEqualTo(1);
    }

    @Test
    void threeTestsFromTwoEnginesEachAreThreeSamples(@TempDir Path folder) throws IOException {
        for (int file = 0; file < 6; file++) {
            Files.writeString(
                    folder.resolve(file + ".jtl"),
                    MadeFiles.JTL_HEADER + (1_700_000_000_000L + 60_000L * (file / 2)) + ",500,a,200,OK,t,,true,0\n");
        }

        assertThat(total(new Sources(null, false).read(List.of(folder))).rounds())
                .extracting(Cell.Round::perSecond)
                .containsExactly(4.0, 4.0, 4.0);
    }

    @Test
    void contendersThatShareNoParametersAreSaidToAndASecretIsStars() {
        assertThat(file("one-contender.json").print(Analysis.Format.JSON))
                .contains("no other contender shares", "\"pwd\" : \"****\"")
                .doesNotContain("open-sesame");
    }

    @Test
    void aSampleThatDidNothingIsNamedAndLeavesNoVerdict() {
        Summary jmh = read("[" + MadeFiles.jmhRow("a", "thrpt", "ops/s", 10, 11, 9) + ","
                        + MadeFiles.jmhRow("b", "thrpt", "ops/s", 99, 0, 100, 101) + "]")
                .summary();
        Summary table =
                read("threads,a,b\n5,10,99\n5,11,0\n5,9,100\n5,10,101\n").summary();

        assertThat(List.of(jmh, table)).allSatisfy(summary -> {
            assertThat(summary.comparisons()).extracting(Comparison::verdict).containsOnly(Verdict.INCONCLUSIVE);
            assertThat(summary.warnings())
                    .anyMatch(warning -> warning.message().matches("Nothing was done in (fork|row) 2 of b.*"));
        });
    }

    @ParameterizedTest
    @EnumSource(Analysis.Format.class)
    void aTerminalEscapeInALabelIsNeverPrinted(Analysis.Format format) {
        assertThat(read("threads,a\033[2J\u009b1m,b\n5,1,2\n").print(format))
                .contains("[2J")
                .doesNotContain("\033", "\u009b");
    }

    @Test
    @Tag("slow")
    void aTableAtTheLimitOfCellsFinishesAndOnePastItIsRefused(@TempDir Path folder) {
        IntFunction<String> table = threads -> IntStream.range(0, 20_000)
                .mapToObj(row -> (1 + row % threads) + "," + (1_000 + row % 7) + "," + (1_200 + row % 11) + "\n")
                .collect(joining("", "threads,a,b\n", ""));

        read(table.apply(1_000)).store(folder, List.of());

        assertThat(folder.resolve("report.html").toFile().length()).isBetween(10_000L, 2_000_000L);
        assertThatThrownBy(() -> read(table.apply(1_001)))
                .hasMessageContaining(
                        "line 1002: its thread counts and contenders make more measurements than the limit of 2,000");
    }
}
