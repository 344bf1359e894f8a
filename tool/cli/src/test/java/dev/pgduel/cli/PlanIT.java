package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pgduel.report.read.Jtl;
import dev.pgduel.report.read.JtlSample;
import dev.pgduel.testbed.Ports;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plan under real JMeter, as the README runs it. */
class PlanIT {
    @TempDir
    Path folder;

    private final List<JtlSample> samples = new ArrayList<>();

    private String jmeter(int port, String... more) {
        List<String> command = new ArrayList<>(List.of(
                Path.of("../../jmeter-plans/bin/jmeter").toAbsolutePath().toString(),
                "-n",
                "-t",
                Path.of("../../plans/echo.jmx").toAbsolutePath().toString(),
                "-l",
                "out.jtl",
                "-Jport=" + port,
                "-Jjmeterengine.nongui.port=0"));
        command.addAll(List.of(more));
        ProcessBuilder jmeter = new ProcessBuilder(command).directory(folder.toFile());
        jmeter.environment().put("JVM_ARGS", "-XX:TieredStopAtLevel=1");
        String output = Programs.run(jmeter, "", Duration.ofMinutes(2)).orThrow("JMeter failed");
        assertThat(output).doesNotContain("WARN");
        if (!output.matches("(?s).*summary = +0 in [^\\n]*\\nTidying.*")) {
            Jtl.read(folder.resolve("out.jtl"), samples::add);
        }
        return output;
    }

    @Test
    @Tag("slow")
    void runsAgainstTheRealServerAndGivesItsDashboard() throws Exception {
        int port = Ports.free();
        List<ProcessHandle> family;
        try (Pgduel serve = Pgduel.start(folder, Map.of(), "serve --contender vertx --port " + port)) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> serve.out().contains("Serving vertx on webflux") || !serve.process.isAlive());
            assertThat(InProcess.run(2, "serve --port " + port).err()).contains("Cannot listen on");
            jmeter(port, "-Jthreads=3", "-Jloops=40", "-e", "-o", "dashboard");
            family = serve.process.descendants().toList();
        }
        assertThat(samples).hasSize(120).allMatch(JtlSample::success);
        assertThat(folder.resolve("dashboard/index.html")).exists();
        assertThat(family)
                .isNotEmpty()
                .allMatch(process -> Programs.commandLine(process).isEmpty());
    }

    @Test
    void failsEveryRequestOfAServerThatReturnsAWrongValue() throws IOException {
        try (MadeEcho wrong = new MadeEcho(value -> value + "0")) {
            jmeter(wrong.port(), "-Jthreads=2", "-Jloops=10");
            assertThat(samples).hasSize(20).noneMatch(JtlSample::success);
            assertThat(wrong.values).doesNotHaveDuplicates();
            assertThat(wrong.connections).hasSize(2);
        }
    }

    @Test
    @Tag("slow")
    void keepsToARate() throws IOException {
        try (MadeEcho echo = new MadeEcho(value -> value)) {
            jmeter(echo.port(), "-Jrate=100", "-Jduration=6");
            assertThat(samples).hasSizeBetween(300, 1_000).allMatch(JtlSample::success);
        }
    }

    @Test
    void withNoServerItStopsAndSaysHowToStartOne() {
        assertThat(jmeter(Ports.free())).containsOnlyOnce("pgduel serve --contender vertx");
        assertThat(samples).hasSizeLessThan(200);
    }

    /** In 12 s, 2.4 arrivals are expected. A timer that rounds the rate up sends 12. */
    @Tag("slow")
    @Test
    void keepsToARateBelowOneASecond() throws IOException {
        try (MadeEcho echo = new MadeEcho(value -> value)) {
            jmeter(echo.port(), "-Jrate=0.2", "-Jduration=12");
            assertThat(echo.values).hasSizeLessThan(11);
        }
    }
}
