package dev.pgduel.analysis.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.analysis.Analysis;
import dev.pgduel.analysis.MadeRun;
import dev.pgduel.analysis.read.MadeFiles;
import dev.pgduel.analysis.read.Sources;
import dev.pgduel.format.StoredRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffTest {
    private static Diff.Side forks(double... scores) {
        return new Diff.Side(
                MadeFiles.read("[" + MadeFiles.jmhRow("a", "thrpt", "ops/s", scores) + "]")
                        .summary(),
                null,
                Set.of());
    }

    @Test
    void failsOnlyWhenSurelySlowerByMoreThanTheLimit() {
        Diff.Side old = forks(100, 102, 98);
        assertThat(Diff.of(old, forks(80, 82, 78), 0.05).outcome()).isEqualTo(Diff.Outcome.FAILED);
        assertThat(Diff.of(old, forks(80, 82, 78), 0.25).outcome()).isEqualTo(Diff.Outcome.PASSED);
        assertThat(Diff.of(old, forks(80, 82, 78), null).outcome()).isEqualTo(Diff.Outcome.PASSED);
        assertThat(Diff.of(old, forks(120, 122, 118), 0.05).outcome()).isEqualTo(Diff.Outcome.PASSED);
        assertThat(Diff.of(old, forks(50, 120, 80), 0.05).outcome())
                .as("slower on average, but not surely")
                .isEqualTo(Diff.Outcome.PASSED);
        assertThat(Diff.of(old, forks(10, 11), 0.05).outcome()).isEqualTo(Diff.Outcome.TOO_FEW_SAMPLES);
    }

    @Test
    void saysWhatElseDifferedBetweenTwoRuns(@TempDir Path folder) throws IOException {
        Path old = new MadeRun().with("a", 10_000).store(folder.resolve("old"));
        Path fresh = new MadeRun().with("a", 8_000).with("b", 1).store(folder.resolve("new"));
        Path manifest = fresh.resolve(StoredRun.MANIFEST);
        Files.writeString(manifest, Files.readString(manifest).replace("\"17\"", "\"25\""));
        Sources sources = new Sources(null, false);
        Diff diff = Diff.of(Diff.Side.read(old, sources), Diff.Side.read(fresh, sources), 0.05);
        assertThat(diff.outcome()).isEqualTo(Diff.Outcome.FAILED);
        assertThat(diff.analysis().print(Analysis.Format.TEXT))
                .contains(
                        "machine's drift", "JVM: made made 17 -> made made 25", "Only one side has", "a at 5 threads");
    }
}
