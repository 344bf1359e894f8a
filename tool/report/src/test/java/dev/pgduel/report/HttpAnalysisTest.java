package dev.pgduel.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.report.read.Sources;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.HttpWarnings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpAnalysisTest {
    private final MadeRun http =
            new MadeRun().with("base", 5_000).with("fast", 5_500).with("none", 6_000);

    @BeforeEach
    void overHttp() {
        http.command = RunKind.HTTP;
    }

    @Test
    void theCeilingNeverWinsAndItsNearnessIsAWarning() {
        http.errors = Map.of(HttpWarnings.NO_PORTS, 3L);
        Analysis analysis = Analysis.of(http.build(), null);
        assertThat(analysis.report().conclusion().findings().get(0)).startsWith("fast is the fastest");
        assertThat(analysis.summary().warnings())
                .extracting(Warning::kind)
                .contains(Warning.Kind.HTTP_LIMIT, Warning.Kind.BELOW_RESOLUTION);
        assertThat(analysis.print(Analysis.Format.TEXT)).contains("net.ipv4.ip_local_port_range");
    }

    @Test
    void twoRunsStandSideBySide(@TempDir Path folder) throws IOException {
        List<Path> runs = List.of(
                http.store(folder.resolve("http")),
                new MadeRun().with("base", 10_000).with("fast", 30_000).store(folder.resolve("jmh")));
        assertThat(new Sources(null, false).read(runs).report().answer().get(1))
                .matches("fast: alone (2\\.99|3\\.00).*; behind HTTP 1\\.(09|10).*");
    }
}
