package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs pgduel with its output on a tiny file system, in a mount namespace of its own. */
class FullDiskIT {
    @TempDir
    Path folder;

    /** Gives what it printed, its status, and then what it left on that file system. */
    private String onFullDisk(String arguments) throws IOException {
        Files.createDirectory(folder.resolve("tiny"));
        List<String> namespace = List.of("sh", "-c", "unshare --user --map-root-user --mount sh -c \"$0\" 2>&1");
        Function<String, Programs.Exit> inside = script -> {
            ProcessBuilder command = new ProcessBuilder(
                    Stream.concat(namespace.stream(), Stream.of("mount -t tmpfs -o size=8k none tiny && " + script))
                            .toList());
            command.environment().put("JAVA_HOME", System.getProperty("java.home"));
            command.environment().put("JAVA_OPTS", Pgduel.SHORT_LIVED);
            return Programs.run(command.directory(folder.toFile()), "", Duration.ofMinutes(2));
        };
        assumeTrue(inside.apply("true").status() == 0, "this user cannot mount a file system in a namespace");
        return inside.apply(Pgduel.HOME + "/bin/pgduel " + arguments + "; echo status $?; ls tiny")
                .orThrow("The shell failed");
    }

    @Test
    void anImportEndsWithStatus3AndLeavesNoFolder() throws IOException {
        Files.write(
                folder.resolve("log"),
                IntStream.range(0, 5_000)
                        .mapToObj(i -> "[71] LOG:  statement: select a from t where id = " + i)
                        .toList());

        assertThat(onFullDisk("import log --out tiny/shop").strip())
                .contains("Free some space")
                .endsWith("status 3");
    }

    @Test
    @Tag("slow")
    void aRunEndsWithStatus3() throws IOException {
        assertThat(onFullDisk("explain --threads 1 --contender pgjdbc --out tiny/run" + SharedServer.option()))
                .contains("Free some space", "status 3");
    }
}
