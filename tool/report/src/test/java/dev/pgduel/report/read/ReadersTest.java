package dev.pgduel.report.read;

import static dev.pgduel.report.read.MadeFiles.read;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.MadeRun;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Summary;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadersTest {
    @Test
    void aTableAsPeopleSaveItGivesTheSameResult() {
        String clean = MadeFiles.TABLE;
        String european = clean.replace(',', ';').replace('.', ',');
        Summary expected = read(clean).summary();
        assertThat(expected.comparisons().get(0).ratio().estimate()).isCloseTo(2, within(1e-3));
        for (String saved : List.of(
                european,
                european.replaceAll("(\\d)(\\d{3}),", "$1.$2,"),
                european.replaceAll("(\\d)(\\d{3}),", "$1\u00A0$2,"),
                "sep=;\n" + european,
                "\uFEFF" + clean.replace("\n", "\r\n"),
                clean.replace(",", " , "),
                clean.replace(',', '\t'),
                clean.replace("threads", "THREADS"),
                clean.replace("\n", "\n,,\n\n"),
                "Rates, May 2026\n\n" + clean,
                clean.replace("\n", ",,\n"),
                clean.strip(),
                clean.replaceAll("(\\d+)\\.(\\d+)", " \"$1,$2\""),
                clean.replaceAll("(?m)^", ","))) {
            assertThat(read(saved).summary()).as(saved).isEqualTo(expected);
        }
        assertThat(read(("\uFEFF" + clean).getBytes(StandardCharsets.UTF_16LE)).summary())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
        threads;a;b/5;1,043;2,100/         | line 2: "1,043" could have a decimal mark
        threads;a;b/5;1.5;2/5;1,5;2/       | line 3: "1,5" has a decimal comma
        threads,a,b/5,1,2/5,1,5,2,5/       | line 3: it has 5 values under 3 headings
        threads,a,b/5,1,2/5,fast,2/        | line 3: "fast" is not a number
        threads,a,b/5,1,2/5,-1,2/          | line 3: "-1" is not a rate
        threads,a,b/2.5,1,2/               | line 2: "2.5" is not a thread count
        threads,a,a/5,1,2/                 | line 1: two columns
        timeStamp,elapsed,label,success/1.7E+12,5,a,true/ | line 2: its timestamp
        Benchmark,Mode,Score,Unit/a.b,ss,1,s/Total,,1,/ | line 3: it has no mode
        some prose/and more/               | not those of a JMH result
        [1]/                               | not those of a JMH result
        [{"a":1}]                          | not a JMH result
        []                                 | holds no whole result
        """)
    void whatIsAmbiguousOrWrongIsRefusedWithItsLine(String lines, String cause) {
        assertThatThrownBy(() -> read(lines.replace('/', '\n')))
                .isInstanceOf(UnusableFileException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4, 6, 9, 12})
    void aTableCutInItsLastLineLosesThatLineWithAWarning(int cut) {
        Summary summary = read(MadeFiles.TABLE.substring(0, MadeFiles.TABLE.length() - cut))
                .summary();
        assertThat(summary.cells()).extracting(cell -> cell.rounds().size()).containsExactly(3, 2, 3, 2);
        assertThat(summary.has(Warning.Kind.TRUNCATED)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "thrpt, ops/ms, faster, 2",
        "thrpt, ops/min, faster, 2",
        "avgt, ns/op, slower, 0.5",
        "ss, ms/op, slower, 0.5",
        "sample, us/op, slower, 0.5"
    })
    void aHigherJmhScoreIsFasterOnlyForARate(String mode, String unit, String verdict, double ratio) {
        Comparison found = read("[" + MadeFiles.jmhRow("one", mode, unit, 100, 101, 99) + ","
                        + MadeFiles.jmhRow("two", mode, unit, 200, 202, 198) + "]")
                .summary()
                .comparisons()
                .get(0);
        assertThat(found.verdict()).hasToString(verdict);
        assertThat(found.ratio().estimate()).isCloseTo(ratio, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "Infinity", "null"})
    void jmhJsonSavedAgainByAScriptGivesTheSameResult(String missing) {
        String clean = "[" + MadeFiles.jmhRow("one", "thrpt", "ops/s", 100, 101, 99) + "]";
        assertThat(read(clean.replace("\"NaN\"", missing)).summary())
                .isEqualTo(read(clean).summary());
    }

    @Test
    void jmhRowsInDifferentUnitsAreComparedInOne() {
        assertThat(read("[" + MadeFiles.jmhRow("one", "avgt", "ms/op", 1) + ","
                                + MadeFiles.jmhRow("two", "avgt", "us/op", 250) + "]")
                        .summary()
                        .comparisons()
                        .get(0)
                        .ratio()
                        .estimate())
                .isCloseTo(4, within(1e-9));
    }

    @Test
    void aPasswordInAJmhParameterIsNotRepeated() {
        String row = MadeFiles.jmhRow("a", "thrpt", "ops/s", 1)
                .replace(
                        "\"threads\"",
                        "\"params\":{\"url\":\"postgres://u:hunter2@h/d\",\"dbPassword\":\"hunter2\"},\"threads\"");
        assertThat(read("[" + row + "]").print(Analysis.Format.JSON))
                .contains("postgres://u:****@h/d")
                .doesNotContain("hunter2");
    }

    @Test
    void aRunsOwnJmhFileReadsBack() {
        Analysis run = Analysis.of(new MadeRun().with("a", 1e4).with("b", 2e4).build(), null);
        Summary back = read(run.extraFiles().get("jmh-result.json")).summary();
        assertThat(back.cells())
                .extracting(Cell::contender, Cell::threads)
                .containsExactly(tuple("a", 5), tuple("a", 20), tuple("b", 5), tuple("b", 20));
        assertThat(back.comparisons().get(0).ratio().estimate()).isCloseTo(2, within(0.01));
    }

    @Test
    void aJtlSavedByADataFrameGivesTheSameResult() {
        String clean = MadeFiles.JTL_HEADER + MadeFiles.jtlRows(List.of(4, 5));
        assertThat(read(clean.replaceAll("(?m)^(\\d+),(\\d+)", "$1.0,$2.0")).summary())
                .isEqualTo(read(clean).summary());
    }

    @Test
    void aTransactionControllerIsNotCountedTwiceInTheTotal() {
        String controller =
                "1700000000000,9,checkout,200,\"Number of samples in transaction : 2, number of failing samples : 0\",t,,true,0\n";
        assertThat(read(MadeFiles.JTL_HEADER + MadeFiles.jtlRows(List.of(4, 5)) + controller)
                        .summary()
                        .cells())
                .extracting(cell -> cell.figures().calls())
                .containsExactly(2L, 1L, 2L);
    }

    @Test
    void aFilePastALimitIsRefusedByName(@TempDir Path folder) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "hunter2");
        Map.of(
                        "x".repeat(3_000_000),
                        "one line is over the limit",
                        MadeFiles.JTL_HEADER + "1,1,\"" + "x\n".repeat(1_000_000),
                        "one line is over the limit",
                        "[".repeat(10_000),
                        "nesting may be 64",
                        "<testResults><s t='1' ts='1' s='true'>" + "<a>".repeat(10_000),
                        "nesting is deeper",
                        IntStream.range(0, 10_001)
                                .mapToObj(i -> "1,1,l" + i + ",200,OK,t,,true,0\n")
                                .collect(joining("", MadeFiles.JTL_HEADER, "")),
                        "distinct labels",
                        "<?xml version='1.0'?><!DOCTYPE t [<!ENTITY e SYSTEM '" + secret.toUri()
                                + "'>]><testResults>&e;</testResults>",
                        "DOCTYPE")
                .forEach((text, cause) -> assertThatThrownBy(() -> read(text))
                        .isInstanceOf(UnusableFileException.class)
                        .hasMessageContainingAll("made", cause)
                        .hasMessageNotContaining("hunter2"));
    }

    @Test
    void aColumnOfNotesIsLeftOutAndNamed() {
        Summary summary = read("threads,a,notes,b\n5,1,cold cache,2\n5,1,,2\n5,1,2nd try,2\n")
                .summary();

        assertThat(summary.cells()).extracting(Cell::contender).containsExactly("a", "b");
        assertThat(summary.warnings()).anyMatch(warning -> warning.message().contains("\"notes\" holds text"));
    }
}
