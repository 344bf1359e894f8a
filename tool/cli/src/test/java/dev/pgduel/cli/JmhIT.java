package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.api.Driver;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.report.Analysis;
import dev.pgduel.report.render.Svg;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.run.Run;
import dev.pgduel.testbed.CoreSplit;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ServerSession;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JmhIT {
    @TempDir
    Path folder;

    @Test
    void theZipRunsEveryBuiltInContenderFromAnywhere() throws Exception {
        Path unpacked = Files.createDirectory(folder.resolve("with space"));
        try (DirectoryStream<Path> zips = Files.newDirectoryStream(Path.of("target"), "pgduel-*.zip")) {
            assumeTrue(Programs.onPath("unzip").isPresent(), "unzip is not installed");
            Programs.run(List.of("unzip", "-q", zips.iterator().next().toString(), "-d", unpacked.toString()))
                    .orThrow("unzip failed");
        }
        Path launcher = unpacked.resolve("pgduel/bin/pgduel");

        Path link = Files.createSymbolicLink(folder.resolve("link"), launcher);
        Pgduel run = new Pgduel(link, folder, Map.of(), List.of("jmh", "--quick", "--threads", "2,12", "--out", "run"))
                .endsWith(0);

        assertThat(run.out())
                .contains("smoke test", "PostgreSQL", "pgjdbc", "pgjdbc-queued", "r2dbc", "vertx-pipelined", "control");
        assertThat(run.err()).contains(" left)");
        assertThat(InProcess.run(folder, 0, "report ./run").out()).isEqualTo(run.out());
        Summary summary =
                Analysis.of(StoredRun.read(folder.resolve("run")), null).summary();
        assertThat(summary.cells())
                .hasSize(Runtime.version().feature() >= 21 ? 14 : 12)
                .allSatisfy(cell -> {
                    assertThat(cell.figures().errors()).isZero();
                    assertThat(cell.figures().cost().bytesPerCall()).isGreaterThan(500);
                });
        assertThat(summary.contenders()).allMatch(each -> each.peakThreads() > 5 && each.residentBytes() > 256L << 20);
        assertThat(Json.MAPPER.readTree(folder.resolve("run/jmh-result.json").toFile()))
                .hasSameSizeAs(summary.cells());
        assertThat(folder.resolve("run/raw/round-1/1-pgjdbc.json")).content().contains("TurnBenchmark.turn");
        assertThat(folder.resolve("run/report.md")).content().contains(Svg.canDraw() ? "(rate.svg)" : "finds no fonts");
    }

    @Test
    @Tag("slow")
    void theCallsCountedAgreeWithTheServersOwnCountAndThePasswordIsNowhere() throws Exception {
        try (PrivateServer server =
                        PrivateServer.start(PostgresBinaries.find(null), Map.of("synchronous_commit", "off"));
                ServerSession session = ServerSession.open(server.database())) {

            server.shortenLogins();
            // The first look makes calls that are in no turn. It is over before a round's folder is made, which the
            // server can see.
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
            session.execute("create table notes (t text, fork bool default (pg_stat_file('"
                    + folder.resolve("run/raw/round-1") + "', true)).isdir)");
            String password = server.database().password().reveal();
            Pgduel run = Pgduel.start(
                    folder,
                    Map.of("PGPASSWORD", password),
                    "jmh --contender pgjdbc --contender r2dbc --contender vertx-pipelined --threads 3,20 --rounds 1 --turns 4 --max-warmup 200ms --jvm-arg -XX:TieredStopAtLevel=1 --allow-writes --out run --db",
                    server.database().url(),
                    "--sql",
                    "insert into notes values ($1)",
                    "--param",
                    "text:12");
            Set<String> commandLines = new HashSet<>();
            while (!run.process.waitFor(50, TimeUnit.MILLISECONDS)) {

                run.process.descendants().map(Programs::commandLine).forEach(commandLines::add);
            }
            run.endsWith(0);

            StoredRun stored = StoredRun.read(folder.resolve("run"));
            long counted = stored.turns().stream()
                            .mapToLong(turn -> turn.calls() + turn.discardedCalls())
                            .sum()
                    + stored.manifest().progress().jvms().stream()
                            .mapToLong(Manifest.JvmOfRound::warmupCalls)
                            .sum();

            long rows = session.number("select count(*) from notes");
            assertThat(run.err()).contains(Run.written(rows, server.database().address()));
            assertThat(counted).isEqualTo(session.number("select count(*) from notes where fork"));
            assertThat(commandLines)
                    .anyMatch(line -> line.contains("ForkedMain"))
                    .noneMatch(line -> line.contains(password));
            assertThat(FileUtils.listFiles(folder.toFile(), null, true))
                    .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain(password));
        }
    }

    @Test
    void anUnknownOptionIsRefusedByNameAndLeavesNoFolder() throws Exception {
        assertThat(InProcess.run(folder, 2, "jmh --quick --contender vertx,maxSiz=3 --out ./run")
                        .err())
                .contains("\"maxSiz\"", "Did you mean \"maxSize\"");
        assertThat(folder.resolve("run")).doesNotExist();
    }

    @Test
    void theReadmesExampleCompilesAndRuns() throws IOException {
        Matcher example = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../../README.md")));
        assertThat(example.find()).isTrue();
        assertThat(example.group(1).lines()).hasSizeLessThanOrEqualTo(10);
        Path source = Files.writeString(folder.resolve("Example.java"), example.group(1));
        try (PrivateServer server = PrivateServer.start()) {
            String classPath = Catalog.jarOf(Driver.class) + File.pathSeparator
                    + Pgduel.HOME.resolve("drivers/pgduel-vertx") + "/*";
            ProcessBuilder java = Jdk.at(null)
                    .command(List.of(
                            "--enable-native-access=ALL-UNNAMED",
                            "-cp",
                            classPath,
                            source.toString(),
                            server.database().url()));
            java.environment().put("PGPASSWORD", server.database().password().reveal());
            assertThat(Programs.run(java, "", Duration.ofMinutes(1))
                            .orThrow("The example failed")
                            .lines())
                    .contains("hello");
        }
    }

    @Test
    @Tag("slow")
    void aRoundOfShortTurnsKeepsEachSideOnItsCoresAndCanBeResumed() throws Exception {
        Throwable unsplit = catchThrowable(CoreSplit::ofThisMachine);
        Pgduel run = Pgduel.start(
                folder,
                Map.of(),
                "jmh --contender pgjdbc-queued --threads 4 --pool 2 --rounds 1 --turns 20 --out run" + Pgduel.UNWARMED);
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> folder.resolve("run/turns.jsonl").toFile().length() > 0);
        // Stopped, the round cannot end while it is looked at.
        signal("STOP", run);
        if (unsplit == null) {
            assertThat(Stream.of("ForkedMain", "postgres: pgduel").map(word -> cpusOf(run, word)))
                    .doesNotHaveDuplicates()
                    .allMatch(cpus -> cpus.size() == 1)
                    .doesNotContain(cpusOf(ProcessHandle.current()));
        }
        assertThatThrownBy(RunFolder.resume(folder.resolve("run"))::lock).hasMessageContaining("still going");
        signal("CONT", run);
        assertThat(run.endsWith(0).out().lines())
                .contains("To settle what is open: pgduel jmh --resume run --rounds 3");

        assertThat(InProcess.run(folder, 0, "jmh --resume ./run --details").out())
                .contains("Every measurement", "The run has 2 rounds");

        StoredRun stored = StoredRun.read(folder.resolve("run"));
        assertThat(stored.scenario()).contains("rounds: 2");
        assertThat(Analysis.of(stored, null).summary().cells()).hasSize(2).allSatisfy(cell -> {
            assertThat(cell.cores()).isEqualTo(unsplit == null ? Cores.SPLIT : Cores.SHARED);
            assertThat(cell.rounds()).hasSize(2);
            assertThat(cell.figures().errors()).isZero();
            assertThat(cell.rounds())
                    .allMatch(round ->
                            round.figures().calls() > 0 && round.figures().slowestCallerShare() != null);
        });
    }

    private static void signal(String name, Pgduel run) {
        Programs.run(List.of("sh", "-c", "kill -" + name + " " + run.process.pid()))
                .orThrow("kill failed");
    }

    /** The different sets of CPUs that the threads of some processes may run on. */
    private static Set<String> cpusOf(Pgduel run, String word) {
        return run.process
                .descendants()
                .filter(process -> Programs.commandLine(process).contains(word))
                .flatMap(process -> cpusOf(process).stream())
                .collect(toSet());
    }

    private static Set<String> cpusOf(ProcessHandle process) {
        return Programs.run(List.of("taskset", "-acp", Long.toString(process.pid())))
                .output()
                .lines()
                .filter(line -> line.contains("affinity list"))
                .map(line -> line.replaceFirst(".*: ", ""))
                .collect(toSet());
    }
}
