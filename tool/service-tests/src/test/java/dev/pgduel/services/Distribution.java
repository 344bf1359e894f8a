package dev.pgduel.services;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the built {@code pgduel} as a user does. */
final class Distribution {
    private Distribution() {}

    /** Gives what it printed to standard output. */
    static String run(Path folder, Map<String, String> variables, String line) throws Exception {
        return run(folder, variables, 0, line);
    }

    /** Gives what it printed: its answer, or after a failure its messages. */
    static String run(Path folder, Map<String, String> variables, int status, String line) throws Exception {
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                        Stream.of(Path.of("../cli/target/dist/pgduel/bin/pgduel")
                                .toAbsolutePath()
                                .toString()),
                        Stream.of(line.split(" ")))
                .toList());
        builder.environment().putAll(variables);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m");
        Process process = builder.directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        if (!process.waitFor(5, TimeUnit.MINUTES)) {
            process.destroy();
        }
        assertThat(process.waitFor()).as(Files.readString(err)).isEqualTo(status);
        return Files.readString(status == 0 ? out : err);
    }
}
