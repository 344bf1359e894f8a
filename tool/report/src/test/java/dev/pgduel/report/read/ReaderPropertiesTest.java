package dev.pgduel.report.read;

import static dev.pgduel.report.read.MadeFiles.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.MadeRun;
import dev.pgduel.report.diff.Diff;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.gate.Side;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.commons.io.FileUtils;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

class ReaderPropertiesTest {
    private static final List<Integer> TIMES = List.of(12, 340, 5, 78, 9_000, 1, 66, 66);
    private static final List<String> FILES = List.of(
            MadeFiles.TABLE,
            MadeFiles.JTL_HEADER + MadeFiles.jtlRows(TIMES),
            MadeFiles.jtlXml(TIMES),
            "[" + MadeFiles.jmhRow("a", "thrpt", "ops/s", 1, 2, 3) + ",\n"
                    + MadeFiles.jmhRow("b", "thrpt", "ops/s", 4, 5, 6) + "]",
            "\"Benchmark\",\"Mode\",\"Threads\",\"Score\",\"Unit\",\"Param: n\"\n\"a.B.c\",\"avgt\",1,1.5,\"ms/op\",1\n\"a.B.c\",\"avgt\",1,2.5,\"ms/op\",2\n",
            "0 1 900 0 1700000000 1000\n0 2 800 0 1700000001 2000\n1 1 700 0 1700000002 3000\n",
            "1700000000 10 9000 8100000 800 1000\n1700000002 20 9000 8100000 400 500\n1700000004 20 9000 8100000 400 500\n",
            "1700000000 10 9000 8100000 800 1000 0 0 0 0 2\n1700000001 20 9000 8100000 400 500 0 0 0 0 3\n1700000002 20 9000 8100000 400 500 0 0 0 0 0\n",
            "timeStamp,elapsed,label,success,SampleCount,ErrorCount\n1700000000000,1000,a,false,100,4\n1700000001990,10,a,true,1,0\n");

    @Property(seed = "11", tries = 60)
    void everyFormOfAJtlGivesTheStatisticsOfItsSamples(
            @ForAll @Size(min = 1, max = 200) List<@IntRange(max = 400_000) Integer> elapsed) throws IOException {
        DescriptiveStatistics expected = new DescriptiveStatistics(
                elapsed.stream().mapToDouble(millis -> millis * 1e3).toArray());
        String rows = MadeFiles.jtlRows(elapsed);
        List<Cell> cells = read(MadeFiles.JTL_HEADER + rows).summary().cells();
        assertThat(cells).extracting(Cell::contender).containsExactly("a, \"b\"", "Total");
        Figures total = cells.get(1).figures();
        assertThat(total.errors()).isEqualTo((elapsed.size() + 4) / 5);
        assertThat(total.latency().meanMicros()).isCloseTo(expected.getMean(), within(0.01));
        assertThat(total.latency().p50Micros()).isCloseTo(expected.getPercentile(50), within(0.01));
        assertThat(total.latency().p99Micros()).isCloseTo(expected.getPercentile(99), within(0.01));
        for (byte[] other : List.of(
                rows.getBytes(UTF_8),
                MadeFiles.jtlXml(elapsed).getBytes(UTF_8),
                MadeFiles.gzip(rows),
                MadeFiles.gzip(MadeFiles.jtlXml(elapsed)))) {
            assertThat(read(other).summary().cells()).isEqualTo(cells);
        }
    }

    @Property(seed = "12", tries = 100)
    void aJtlCutAnywhereGivesItsWholeLines(
            @ForAll @IntRange(min = 2, max = 7) int lines,
            @ForAll @IntRange(min = 1, max = 45) int into,
            @ForAll boolean xml) {
        String whole = xml ? MadeFiles.jtlXml(TIMES) : MadeFiles.JTL_HEADER + MadeFiles.jtlRows(TIMES);
        int end = whole.lines()
                .limit(lines + (xml ? 2 : 1))
                .mapToInt(line -> line.length() + 1)
                .sum();
        Summary summary = read(whole.substring(0, end + into)).summary();
        assertThat(summary.cells().get(1).figures().calls()).isEqualTo(lines);
        assertThat(summary.has(Warning.Kind.TRUNCATED)).isTrue();
    }

    @Property(seed = "13", tries = 2_000)
    void aDamagedFileGivesAReportOrAMessageAndNeverACrash(@ForAll @IntRange(max = 8) int kind, @ForAll long seed) {
        Random random = new Random(seed);
        List<String> lines = new ArrayList<>(FILES.get(kind).lines().toList());
        if (random.nextInt(4) == 0) {
            lines.add(lines.get(random.nextInt(lines.size())));
            Collections.shuffle(lines, random);
        }
        StringBuilder text = new StringBuilder(String.join("\n", lines) + "\n");
        for (int damage = 0; damage <= random.nextInt(3); damage++) {
            int at = random.nextInt(text.length());
            List<String> pieces =
                    List.of("", "\"", ",", "\n", "-", "0", ".", "99999999999", "<", "]", "null", " ", "e", "\0");
            text.replace(
                    at, Math.min(text.length(), at + random.nextInt(4)), pieces.get(random.nextInt(pieces.size())));
        }
        if (random.nextInt(4) == 0) {
            text.setLength(random.nextInt(text.length() + 1));
        }
        Throwable failure = catchThrowable(() -> {
            Analysis analysis = read(text.toString());
            Arrays.stream(Analysis.Format.values()).forEach(analysis::print);
            Side side = new Side(analysis.summary(), null);
            Diff.gated(side, side, Limits.of(0.05)).analysis().print(Analysis.Format.TEXT);
        });
        if (failure != null) {
            assertThat(failure).as(text.toString()).isInstanceOf(UnusableFileException.class);
        }
    }

    @Property(seed = "14", tries = 400)
    @Tag("slow")
    void aDamagedRunIsRefusedOrWarnedOfOrGivesTheSameResult(@ForAll @IntRange(max = 4) int damage, @ForAll long seed)
            throws IOException {
        Random random = new Random(seed);
        Path run = new MadeRun()
                .with("a", 1e4)
                .with("b", 2e4)
                .store(Files.createTempDirectory(Files.createDirectories(Path.of("target/made")), "run"));
        Summary sound = Analysis.of(run, null).summary();
        List<String> lines = new ArrayList<>(Files.readAllLines(run.resolve(StoredRun.TURNS)));
        int at = random.nextInt(lines.size());
        List<String> impossible = List.of(
                "\"round\":0",
                "\"round\":4",
                "\"calls\":-1",
                "\"calls\":7",
                "\"nanos\":1",
                "\"threads\":0",
                "\"threads\":6",
                "\"cpuNanos\":-5",
                "\"contender\":\"c\"",
                "\"latency\":\"AAAA\"",
                "\"latency\":null");
        String field = impossible.get(random.nextInt(impossible.size()));
        switch (damage) {
            case 0 -> Collections.shuffle(lines, random);
            case 1 -> lines.add(random.nextInt(lines.size() + 1), lines.get(at));
            case 2 -> lines.remove(at);
            case 3 -> lines.subList(at, lines.size()).clear();
            default -> lines.set(at, lines.get(at).replaceFirst(field.split(":", 2)[0] + ":[^,}]*", field));
        }
        Files.write(run.resolve(StoredRun.TURNS), lines);

        try {
            Analysis analysis = Analysis.of(run, null);
            Arrays.stream(Analysis.Format.values()).forEach(analysis::print);
            if (damage == 0) {
                assertThat(analysis.summary()).isEqualTo(sound);
            } else {
                assertThat(analysis.summary().has(Warning.Kind.MISSING_TURNS)).isTrue();
                assertThat(analysis.summary().comparisons()).allMatch(each -> each.verdict() == Verdict.INCONCLUSIVE);
            }
        } catch (UnusableFileException e) {
            assertThat(damage).isIn(1, 4);
            assertThat(e).hasMessageContaining("Line ");
        } finally {
            FileUtils.deleteQuietly(run.toFile());
        }
    }
}
