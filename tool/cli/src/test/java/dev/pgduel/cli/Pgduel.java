package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.results.store.Json;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The built distribution's command, as a user runs it. */
final class Pgduel implements AutoCloseable {
    static final Path HOME = Path.of("target/dist/pgduel").toAbsolutePath();

    /** A short-lived pgduel ends sooner without the optimising compiler and G1. Measured JVMs never inherit this. */
    static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    /** Options for a real round whose rates do not matter, which spare its JVMs the optimising compiler. */
    static final String UNWARMED = " --max-warmup 0 --jvm-arg -XX:TieredStopAtLevel=1";

    final Process process;
    private final Path out;
    private final Path err;

    Pgduel(Path launcher, Path folder, Map<String, String> variables, List<String> arguments) throws IOException {
        out = Files.createTempFile(folder, "out", ".txt");
        err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(launcher.toString()), arguments.stream())
                .toList());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        // The locale has digits of its own, so a number that followed it would fail any test.
        builder.environment().put("JAVA_OPTS", SHORT_LIVED + " -Duser.language=ar -Duser.country=SA");
        builder.environment().putAll(variables);
        process = builder.directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    /** Starts a command line that is split at spaces, followed by arguments that are not. */
    static Pgduel start(Path folder, Map<String, String> variables, String line, String... more) throws IOException {
        return new Pgduel(
                HOME.resolve("bin/pgduel"),
                folder,
                variables,
                Stream.concat(Arrays.stream(line.split(" ", -1)), Arrays.stream(more))
                        .toList());
    }

    static Pgduel run(Path folder, int status, String line, String... more) throws IOException, InterruptedException {
        return start(folder, Map.of(), line, more).endsWith(status);
    }

    Pgduel endsWith(int status) throws IOException, InterruptedException {
        if (!process.waitFor(5, TimeUnit.MINUTES)) {
            close();
        }
        assertThat(process.exitValue()).as(err()).isEqualTo(status);
        assertThat(err()).doesNotContain("\tat ", "WARNING", "SLF4J", "\u001b");
        return this;
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    String err() throws IOException {
        return Files.readString(err);
    }

    JsonNode json() throws IOException {
        return Json.MAPPER.readTree(out());
    }

    @Override
    public void close() {
        process.destroy();
        Programs.awaitExit(process.toHandle(), Duration.ofSeconds(20));
    }
}
