package dev.pgduel.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.results.store.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The base of the tests that run {@code pgduel app} on {@link PlainService}, packed as plain.jar. */
abstract class ServiceFixture {
    @TempDir
    Path folder;

    /** The environment variables of the next run. */
    final Map<String, String> variables = new HashMap<>();

    private final Set<ProcessHandle> started = ConcurrentHashMap.newKeySet();

    @BeforeEach
    void packTheService() throws IOException {
        pack(PlainService.class, "pgjdbc", "r2dbc");
    }

    /** Makes plain.jar, with the libraries of these drivers. */
    void pack(Class<?> main, String... drivers) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, main.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Stream.concat(
                                Stream.of(
                                        Path.of("target/test-classes").toAbsolutePath(),
                                        Path.of("../../drivers/api/target/classes")
                                                .toAbsolutePath()),
                                Stream.of(drivers)
                                        .flatMap(driver ->
                                                Catalog.jarsIn(Pgduel.HOME.resolve("drivers/pgduel-" + driver))
                                                        .stream()))
                        .map(path -> path.toUri().toString())
                        .collect(joining(" ")));
        new JarOutputStream(Files.newOutputStream(folder.resolve("plain.jar")), manifest).close();
    }

    @AfterEach
    void noProcessIsLeftBehind() {
        assertThat(started).noneMatch(process -> !isZombie(process) && process.isAlive());
    }

    /** An orphan that has been killed counts as alive until the system reaps it, which a container may never do. */
    private static boolean isZombie(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/status"))
                    .contains("(zombie)");
        } catch (IOException e) {
            return false;
        }
    }

    Pgduel start(String requests, String options, String... more) throws IOException {
        Files.writeString(folder.resolve("plain.http"), requests);
        return Pgduel.start(folder, variables, "app --requests plain.http " + options, more);
    }

    /** Runs to the end, and notes every process that pgduel starts meanwhile. */
    Pgduel app(int status, String requests, String options, String... more) throws Exception {
        Pgduel run = start(requests, options, more);
        for (int look = 0;
                look < 3_000 && !run.process.waitFor(100, java.util.concurrent.TimeUnit.MILLISECONDS);
                look++) {
            run.process.descendants().forEach(started::add);
        }
        if (status != ExitStatus.BAD_INPUT) {
            assertThat(started).as("the processes that were seen").isNotEmpty();
        }
        return run.endsWith(status);
    }

    JsonNode summary() throws IOException {
        return Json.MAPPER.readTree(folder.resolve("run/summary.json").toFile());
    }

    /** The text of every file of the stored run. */
    String stored() throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.walk(folder.resolve("run"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                text.append(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
            }
        }
        return text.toString();
    }

    /** The number of failed calls of each request, for the first contender. */
    List<Long> errors() throws IOException {
        return summary().at("/cells/0/operations").findValues("errors").stream()
                .map(JsonNode::asLong)
                .toList();
    }

    static String oneLine(String text) {
        return text.replaceAll("\\s+", " ");
    }
}
