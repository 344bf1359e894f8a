package dev.pgduel.jmh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.Client;
import dev.pgduel.api.Options;
import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainJmhIT {
    @Test
    @Tag("slow")
    void runsOnItsOwnAndCountsOneOperationForEachCall(@TempDir Path folder) throws IOException {
        Path result = folder.resolve("result.csv");
        Programs.run(List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Duser.language=en",
                        "-Djmh.ignoreLock=true",
                        "-jar",
                        "target/benchmarks.jar",
                        "-p",
                        "contender=vertx,noop-async",
                        "-prof",
                        "gc",
                        "-f",
                        "1",
                        "-wi",
                        "1",
                        "-w",
                        "2",
                        "-i",
                        "1",
                        "-r",
                        "1",
                        "-rff",
                        result.toString()))
                .orThrow("JMH failed");
        List<Double> bytesPerCall = Files.readAllLines(result).stream()
                .filter(line -> line.contains("gc.alloc.rate.norm"))
                .map(line -> Double.valueOf(line.split(",", -1)[4]))
                .toList();
        assertThat(bytesPerCall).hasSize(2);
        // On a busy machine few calls share the allocation of the start, so the tight bound is that of the empty loop.
        assertThat(bytesPerCall.get(0)).isBetween(1_000.0, 50_000.0);
        assertThat(bytesPerCall.get(1)).isBetween(24.0, 100.0);
    }

    @Test
    void aDriverSeesNothingOfTheProgramThatLoadedIt() {
        BuiltIn vertx = Catalog.near(Path.of("target/benchmarks.jar")).named("vertx");
        try (PrivateServer server = PrivateServer.start();
                Client client = vertx.load().open(server.database(), Options.defaults())) {
            assertThat(client.echo("x").toCompletableFuture().join()).isEqualTo("x");
            assertThatThrownBy(() -> client.getClass().getClassLoader().loadClass("org.postgresql.Driver"))
                    .isInstanceOf(ClassNotFoundException.class);
        }
    }
}
