package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.testbed.Ports;
import dev.pgduel.testbed.Programs;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ServerMetricsIT {
    @TempDir
    Path folder;

    @Test
    void aRealExporterFeedsTheProbesAndTheLimitAndOneThatIsDownCostsOneWarning() throws Exception {
        Optional<Path> program = Programs.onPath("prometheus-node-exporter");
        assumeTrue(program.isPresent(), "prometheus-node-exporter is not installed");
        String address = "127.0.0.1:" + Ports.free();
        Process exporter = new ProcessBuilder(program.get().toString(), "--web.listen-address=" + address)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("exporter.log").toFile())
                .start();
        try {
            String watched = " --format json --server-metrics http://" + address + SharedServer.option();

            JsonNode probes = InProcess.run(folder, 0, "sustain --time 4s" + watched)
                    .json()
                    .at("/legs/0/probes");
            assertThat(probes.path("server-cpu").asDouble()).isPositive();
            assertThat(probes.fieldNames())
                    .toIterable()
                    .contains("iowait", "steal", "dirty")
                    .doesNotContain("other-cpu");

            JsonNode jmh = InProcess.run(
                            folder,
                            0,
                            "jmh --contender pgjdbc --threads 2 --rounds 1 --turns 4" + Pgduel.UNWARMED + watched)
                    .json();
            assertThat(jmh.at("/limits/0/evidence").asText()).contains("by its exporter");
            assertThat(jmh.at("/cells/0").has("postgresCpuMicrosPerCall")).isFalse();

            exporter.destroyForcibly().waitFor();
            JsonNode blind =
                    InProcess.run(folder, 0, "sustain --time 3s" + watched).json();

            assertThat(blind.path("warnings").findValuesAsText("message"))
                    .filteredOn(message -> message.contains("exporter"))
                    .hasSize(1);
            assertThat(blind.at("/legs/0/unavailable").toString()).contains("iowait", "server-cpu");
        } finally {
            exporter.destroyForcibly();
        }
    }
}
