package dev.pgduel.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportIT {
    @TempDir
    Path folder;

    private void table(String name, int... rates) throws IOException {
        Files.writeString(
                folder.resolve(name),
                Arrays.stream(rates).mapToObj(rate -> "5," + rate + "\n").collect(joining("", "threads,a\n", "")));
    }

    @Test
    void theGateAnswersWithItsExitStatus() throws Exception {
        table("old.csv", 1_000, 1_020, 980, 1_000);
        table("slow.csv", 800, 816, 784, 800);
        table("few.csv", 800);
        Path old = folder.resolve("old.csv");
        InProcess.run(0, "diff --gate 5%", old, old);
        assertThat(InProcess.run(0, "diff --gate 5% --format json", old, old)
                        .json()
                        .at("/gate/checks/0/ratio/estimate")
                        .asDouble())
                .isOne();
        InProcess.run(1, "diff --gate 5%", old, folder.resolve("slow.csv"));
        assertThat(InProcess.run(2, "diff --gate 5%", old, folder.resolve("few.csv"))
                        .out())
                .contains("is undecided", "too few samples");
        assertThat(Pgduel.run(folder, 1, "diff old.csv slow.csv --gate 5%").out())
                .contains("0.800", "past the limit of 5%");
    }

    @Test
    void warningsGoToStandardErrorWhenTheOutputIsCsv() throws IOException {
        Path log = Files.writeString(
                folder.resolve("pgbench_log.1"),
                "0 1 900 0 1798205224 1000\n0 2 900 0 1798205224 2000\n0 3 900 0 1798205224 30");
        InProcess run = InProcess.run(0, "report --format csv", log);
        assertThat(run.err()).contains("Warning: ", "cut off");
        assertThat(run.out()).startsWith("contender,").doesNotContain("Warning");
    }

    @Test
    void aReportReadsTheSameInAnyLocaleAndNeverReplacesItsSource() throws Exception {
        table("results.csv", 1_500, 1_520, 1_480);
        assertThat(Pgduel.start(
                                folder,
                                Map.of("JAVA_OPTS", "-Duser.language=de -Duser.country=DE"),
                                "report results.csv --out page")
                        .endsWith(0)
                        .out())
                .isEqualTo(Pgduel.run(folder, 0, "report results.csv").out())
                .contains("1,500");
        assertThat(folder.resolve("page/report.html")).exists();
        assertThat(Pgduel.run(folder, 2, "report results.csv --out .").err()).contains("would replace");
    }
}
