package dev.pgduel.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** Runs {@code pgduel app} on a Spring Data JPA service that has one route for each common misuse of a database. */
@Tag("slow")
class TroubleIT {
    private static final Path SOURCE = Path.of("../../../shared/cases/library");

    @TempDir
    static Path library;

    @BeforeAll
    static void build() throws Exception {
        if (Files.exists(SOURCE)) {
            FileSystemUtils.copyRecursively(SOURCE, library);
            Process maven = new ProcessBuilder("mvn", "-B", "-q", "package")
                    .directory(library.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(library.resolve("build.log").toFile())
                    .start();
            assertThat(maven.waitFor(5, TimeUnit.MINUTES) && maven.exitValue() == 0)
                    .as(Files.readString(library.resolve("build.log")))
                    .isTrue();
        }
    }

    @BeforeEach
    void requireTheCases() {
        assumeTrue(Files.exists(SOURCE), "the folder of cases is not beside this checkout");
    }

    private static String app(int status, String options) throws Exception {
        return Distribution.run(library, Map.of(), status, "app --setup @dump.sql " + options)
                .replaceAll("\\s+", " ");
    }

    private static JsonNode requests(String run) throws Exception {
        return new ObjectMapper()
                .readTree(library.resolve(run + "/summary.json").toFile())
                .get("requests");
    }

    @Test
    void fetchingInBatchesTakesTwoStatementsInPlaceOf41AndPassesTheGate() throws Exception {
        String screen = app(
                0,
                "--requests n-plus-1.http --contender lazy=target/library.jar --gate statements:0% --out batches"
                        + " --contender batched=target/library.jar,spring.jpa.properties.hibernate.default_batch_fetch_size=100");

        assertThat(requests("batches").findValuesAsText("statements")).containsExactly("41", "2");
        assertThat(screen).containsPattern("40 times: select . from book");
    }

    @Test
    void theRequestThatLeaksIsNamed() throws Exception {
        assertThat(app(3, "--requests leak.http --contender target/library.jar --rate 50"))
                .contains("title does not return its connection")
                .doesNotContain("shelf never");
    }

    @Test
    void twoConnectionsAtOnceAndAnIdleOneAreNamedButWorkOnAnotherThreadIsNot() throws Exception {
        Files.writeString(
                library.resolve("three.http"),
                "### lend\nPOST /lend/1\n### return\nPOST /return/1\n### cover\nGET /cover/1");

        String screen = app(0, "--requests three.http --contender target/library.jar --quick --rate 30 --out three");

        assertThat(requests("three").findValuesAsText("connectionsAtOnce")).containsExactly("2", "1", "1");
        assertThat(screen)
                .contains("lend holds 2 connections at once, so 10 such requests in flight can deadlock a pool of 10")
                .containsPattern("cover holds a connection for 2\\d\\d ms, and leaves it idle for (19|2\\d)\\d ms");
    }

    @Test
    void aFullHeapIsNamed() throws Exception {
        assertThat(app(
                        3,
                        "--requests export.http --contender target/library.jar --quick --threads 4 --jvm-arg -Xmx192m"))
                .contains("ran out of heap");
    }
}
