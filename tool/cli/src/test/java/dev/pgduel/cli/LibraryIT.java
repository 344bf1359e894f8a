package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the real mvn install on a copy of the source, and builds examples/echo against what that installed. */
@Tag("slow")
class LibraryIT {
    @TempDir
    static Path folder;

    private static Path repository;
    private static PrivateServer server;

    @BeforeAll
    static void install() throws IOException {
        repository = repositoryWithoutPgduel();
        FileUtils.copyDirectory(
                Path.of("../..").toFile(),
                folder.resolve("a checkout").toFile(),
                file -> !file.getName().matches("target|\\.git|plans") && !file.equals(new File("../../results")));
        maven("a checkout", "install", "-Dmaven.test.skip", "-pl", "drivers/bundle", "-am");
        FileUtils.moveDirectory(
                folder.resolve("a checkout/examples/echo").toFile(),
                folder.resolve("echo").toFile());
        server = PrivateServer.start();
    }

    @AfterAll
    static void stopServerAndUnlink() throws IOException {
        // JUnit would warn of every link.
        FileUtils.deleteDirectory(repository.toFile());
        server.close();
    }

    /** Links to everything else in the user's repository, so that nothing is fetched twice or installed there. */
    private static Path repositoryWithoutPgduel() throws IOException {
        Path users = Path.of(System.getProperty("maven.repository"));
        Path own = Files.createDirectory(folder.resolve("repository"));
        try (DirectoryStream<Path> groups = Files.newDirectoryStream(users, group -> !group.endsWith("dev"))) {
            for (Path group : groups) {
                Files.createSymbolicLink(own.resolve(group.getFileName()), group);
            }
        }
        return own;
    }

    static List<BuiltIn> drivers() {
        return new Catalog(Pgduel.HOME.resolve("drivers"))
                .all().stream()
                        .filter(each -> each.name().equals(each.driver()))
                        .toList();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("drivers")
    void oneDriverWorksAloneAndBringsNoOther(BuiltIn driver) throws IOException {
        // pgAdba cannot log in to a current server.
        boolean runs = !driver.name().equals("pgadba");
        String output = maven(
                "echo",
                "compile",
                "dependency:build-classpath",
                "-Dmdep.outputFile=classpath.txt",
                "exec:exec",
                "-Dexec.skip=" + !runs,
                "-Ddriver=" + driver.name(),
                "-Ddb=" + server.database().url());
        assertThat(output.lines().filter(line -> line.equals("hello"))).hasSize(runs ? 1 : 0);
        assertThat(output).doesNotContain("SLF4J");

        String classPath = Files.readString(folder.resolve("echo/classpath.txt"));
        assertThat(Arrays.stream(classPath.split(File.pathSeparator, -1))
                        .filter(jar -> jar.contains("/dev/pgduel/"))
                        .map(jar ->
                                Manifest.Jar.artifact(Path.of(jar).getFileName().toString())))
                .containsOnly(
                        "pgduel-api",
                        "pgduel-" + driver.name(),
                        driver.wraps().equals("pgjdbc") ? "pgduel-jdbc" : "pgduel-" + driver.wraps());
        assertThat(drivers())
                .filteredOn(each -> classPath.contains(each.library().replaceAll("[.:]", "/") + "/"))
                .contains(driver)
                .extracting(BuiltIn::wraps)
                .containsOnly(driver.wraps());
    }

    @Test
    void theInterfaceAndEveryDriverComeWithSourcesAndJavadoc() throws IOException {
        assertThat(entries("api", "sources")).contains("dev/pgduel/api/Client.java");
        assertThat(entries("api", "javadoc"))
                .contains("dev/pgduel/api/Client.html")
                .noneMatch(name -> name.contains("Workload"));
        for (BuiltIn driver : drivers()) {
            assertThat(entries(driver.name(), "sources")).anyMatch(name -> name.endsWith("Driver.java"));
            assertThat(entries(driver.name(), "javadoc")).anyMatch(name -> name.endsWith("Driver.html"));
        }
    }

    private static List<String> entries(String module, String classifier) throws IOException {
        try (Stream<Path> files = Files.walk(repository.resolve("dev/pgduel/pgduel-" + module));
                ZipFile jar = new ZipFile(files.filter(file -> file.toString().endsWith("-" + classifier + ".jar"))
                        .findFirst()
                        .orElseThrow()
                        .toFile())) {
            return jar.stream().map(ZipEntry::getName).toList();
        }
    }

    private static String maven(String project, String... arguments) {
        ProcessBuilder maven = new ProcessBuilder(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "-B",
                "-q",
                "-Dmaven.repo.local=" + repository);
        Optional.ofNullable(System.getenv("PGDUEL_MAVEN_SETTINGS"))
                .filter(file -> Files.exists(Path.of(file)))
                .ifPresent(file -> maven.command().addAll(List.of("-s", file)));
        maven.command().addAll(List.of(arguments));
        maven.environment()
                .putAll(Map.of("JAVA_HOME", System.getProperty("java.home"), "MAVEN_OPTS", Pgduel.SHORT_LIVED));
        if (server != null) {
            maven.environment().put("PGPASSWORD", server.database().password().reveal());
        }
        Programs.Exit outcome =
                Programs.run(maven.directory(folder.resolve(project).toFile()), "", Duration.ofMinutes(10));
        assertThat(outcome.status()).as(outcome.output()).isZero();
        return outcome.output().replaceAll("\u001b\\[0?m", "");
    }

    @Test
    void springR2dbcRunsOnTheLibrariesOfTheEchoServersSpringBoot() throws IOException {
        try (Stream<Path> jars = Files.list(Pgduel.HOME.resolve("drivers/pgduel-spring-r2dbc"))) {
            assertThat(jars.map(jar -> jar.getFileName().toString())
                            .filter(name -> name.matches("(spring-(core|beans)|reactor-(core|netty)|netty-common)-.*")))
                    .hasSize(5)
                    .allSatisfy(name -> assertThat(
                                    Pgduel.HOME.resolve("echo-server-lib").resolve(name))
                            .exists());
        }
    }
}
