package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Database;
import dev.pgduel.results.store.Json;
import dev.pgduel.testbed.Pgbench;
import dev.pgduel.testbed.Ports;
import dev.pgduel.testbed.PrivateMongo;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ServerSession;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SustainIT {
    @TempDir
    Path folder;

    @Test
    void everyLegWritesExactlyItsRowsOnAFreshTableAndGetsNoVerdict() throws Exception {
        JsonNode summary = InProcess.run(
                        folder,
                        0,
                        "sustain --contender r2dbc --pool 2 --workload batch-insert --rows 700 --threads 2 --no-indexes --cool-down 0 --flame --out ./run --format json")
                .json();
        assertThat(summary.path("legs").findValuesAsText("contender")).containsExactly("r2dbc", "r2dbc, no-indexes");
        assertThat(summary.path("legs").findValuesAsText("inTable")).containsExactly("700", "700");
        assertThat(summary.get("comparisons")).hasToString("[]");
        assertThat(summary.get("answer").toString())
                .contains("so they get no verdict", "too short to rule a slowdown out");
        assertThat(Files.readString(folder.resolve("run/report.html"))).contains("class=\"flame\"", "Unavailable: ");
        assertThat(Files.readString(folder.resolve("run/scenario.yaml")))
                .contains("workload: batch-insert", "batch: 300");
    }

    @Test
    void aUsersServerGetsSessionSettingsAndKeepsNothingAndALostRowFailsTheRun() throws Exception {
        Database database = SharedServer.newDatabase();
        try (ServerSession admin = ServerSession.open(database)) {
            admin.execute("alter database " + database.name() + " set synchronous_commit = on");
            String line = "sustain --rows 50 --combined --db " + InProcess.url(database);
            assertThat(InProcess.run(folder, 2, line, "--setup", "drop table notes")
                            .err())
                    .contains("--allow-writes");
            assertThat(InProcess.run(folder, 2, line, "--allow-writes", "--setup", "begin")
                            .err())
                    .contains("never committed");
            assertThat(InProcess.run(folder, 2, line + " --set shared_buffers=1GB --out ./refused")
                            .err())
                    .contains("only a session's settings");
            assertThat(folder.resolve("refused")).doesNotExist();

            InProcess run = InProcess.run(
                    folder,
                    3,
                    line + " --set synchronous_commit=off --out ./run --param int:1..9",
                    "--sql",
                    "insert into t values ($1)",
                    "--allow-writes",
                    "--setup",
                    "create table t (n int, check (current_setting('synchronous_commit') = 'off'))",
                    "--setup",
                    "create function lose() returns trigger language plpgsql as 'begin delete from t; return null; end'",
                    "--setup",
                    "create trigger lose after insert on t execute function lose()");
            assertThat(run.err())
                    .contains(
                            "gained 0 rows, but 50 were acknowledged",
                            "its disk is not watched",
                            "committed 50 writing calls");
            assertThat(admin.query("select nspname from pg_namespace where nspname like 'pgduel%'"))
                    .isEmpty();
            try (ServerSession later = ServerSession.open(database)) {
                assertThat(later.setting("synchronous_commit")).isEqualTo("on");
            }
            assertThat(Json.MAPPER
                            .readTree(folder.resolve("run/summary.json").toFile())
                            .at("/legs/0/unavailable")
                            .toString())
                    .contains("write-latency", "iowait");
        }
    }

    @Test
    @Tag("slow")
    void aKilledRunServedItsMetricsAndShowsEveryWindowThatWasWritten() throws Exception {
        try (PrivateServer server = PrivateServer.start()) {
            int port = Ports.free();
            Path windows = folder.resolve("run/windows.jsonl");
            try (Pgduel run = Pgduel.start(
                    folder,
                    Map.of("PGPASSWORD", server.database().password().reveal()),
                    "sustain --time 4m --window 20 --out run --metrics-port " + port + " --db "
                            + server.database().url())) {
                await().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(() -> {
                    assertThat(Files.readAllLines(windows)).hasSizeGreaterThan(10);
                    assertThat(IOUtils.toString(URI.create("http://127.0.0.1:" + port + "/metrics"), UTF_8))
                            .contains(
                                    "pgduel_rows_total{contender=\"pgjdbc\"}",
                                    "pgduel_gc_pauses_ratio{",
                                    "pgduel_data_bytes{",
                                    "pgduel_wal")
                            .doesNotContain("pgduel_write_latency");
                });
                List<ProcessHandle> forks = run.process.descendants().toList();
                run.process.destroyForcibly().waitFor();
                await().atMost(Duration.ofSeconds(30))
                        .until(() -> forks.stream()
                                .allMatch(fork -> Programs.commandLine(fork).isBlank()));
            }
            int written = Files.readAllLines(windows).size();
            Files.writeString(windows, "{\"leg\":1,\"ro", StandardOpenOption.APPEND);
            JsonNode summary = InProcess.run(0, "report --format json", folder.resolve("run"))
                    .json();
            assertThat(summary.at("/legs/0/windows").asInt()).isEqualTo(written);
            assertThat(summary.path("warnings").findValuesAsText("kind")).contains("incomplete", "truncated");
            assertThat(Files.readAllLines(folder.resolve("run/results.csv"))).hasSize(written + 1);
        }
    }

    @Tag("slow")
    @Test
    void mongodbWritesTheSameEventsInTwoLegsThatArePairedWithPostgresqls() throws Exception {
        assumeTrue(Programs.onPath("mongod").isPresent(), "mongod is not installed");
        JsonNode summary = InProcess.run(
                        folder,
                        0,
                        "sustain --mongodb private --rows 300 --window 50 --cool-down 0 --data-dir ./ --out ./run --format json")
                .json();

        assertThat(summary.path("legs").findValuesAsText("contender"))
                .containsExactly("pgjdbc", "pgjdbc, synchronous_commit=off", "mongodb, j:true", "mongodb, w:1");
        assertThat(summary.path("legs").findValuesAsText("inTable")).containsExactly("300", "300", "300", "300");
        assertThat(summary.path("answer").toString()).contains("Synced before the reply", "Acknowledged from memory");
        assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith("pgduel-server"));
    }

    @Tag("slow")
    @Test
    void aMongodbUrlNeedsPermissionAndItsPasswordIsNeverShown() throws Exception {
        assumeTrue(Programs.onPath("mongod").isPresent(), "mongod is not installed");
        try (PrivateMongo mongo = new PrivateMongo(folder)) {
            Files.writeString(
                    folder.resolve("mongo.yaml"),
                    "rows: 10\nmongodb: " + mongo.url().replace("//", "//app:hunter2@") + "\n");
            assertThat(InProcess.run(folder, 2, "sustain --scenario ./mongo.yaml")
                            .err())
                    .contains("--allow-writes");
            assertThat(InProcess.run(folder, 2, "sustain --scenario ./mongo.yaml --allow-writes")
                            .err())
                    .contains("mongodb://app@127.0.0.1", "Cannot use MongoDB")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void pgbenchKeepsItsLogsAndIsChartedByJob() throws Exception {
        assumeTrue(Pgbench.find(Optional.empty()).isPresent(), "pgbench is not installed");
        Files.writeString(folder.resolve("short.yaml"), "scale: 1\nclients: 3\njobs: 2\ntime: 4\n");
        JsonNode leg = InProcess.run(folder, 0, "pgbench --scenario ./short.yaml --out ./run --format json")
                .json()
                .at("/legs/0");
        assertThat(leg.path("inTable").asLong())
                .isPositive()
                .isEqualTo(leg.path("acknowledged").asLong());
        assertThat(leg.path("rows").asLong())
                .isBetween(leg.path("inTable").asLong() / 2, leg.path("inTable").asLong() * 11 / 10);
        assertThat(folder.resolve("run/raw/leg-1").toFile().list((parent, name) -> name.startsWith("log.")))
                .hasSize(2);
        assertThat(Files.readString(folder.resolve("run/leg1-tps.svg"))).contains("job 0", "job 1");
    }

    @Test
    @Tag("slow")
    void fsyncFollowsARisingTemperatureAndLeavesNoFile() throws Exception {
        Path chip = Files.createDirectories(folder.resolve("sensors/hwmon0"));
        Path disk = Files.createDirectory(folder.resolve("disk"));
        Files.writeString(chip.resolve("name"), "nvme\n");
        Files.writeString(chip.resolve("temp1_input"), "41850\n");
        Path probes = folder.resolve("run/probes.jsonl");
        try (Pgduel run = Pgduel.start(folder, Map.of(), "fsync disk --time 5s --sensors sensors --out run")) {
            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> Files.size(probes) > 0);
            Files.writeString(chip.resolve("temp1_input"), "78850\n");
            assertThat(run.endsWith(0).out()).contains("The first fifth", "The last fifth");
        }
        assertThat(Files.readString(probes))
                .containsSubsequence("\"nvme hwmon0/temp1\":41.85", "\"temperature\":78.85");
        assertThat(disk).isEmptyDirectory();
        assertThat(InProcess.run(2, "diff", folder.resolve("run"), folder.resolve("run"))
                        .err())
                .contains("no rounds");
    }

    @Test
    void aLoadOnAServerWhoseDiskIsUnseenStopsAtItsBoundAndAHandicapIsTaken() throws Exception {
        InProcess run = InProcess.run(
                folder,
                0,
                "sustain --workload batch-insert --time 2m --max-data 1MB --contender pgjdbc,handicap=20ms --format json --allow-writes"
                        + SharedServer.option());

        assertThat(run.json().get("warnings").toString()).contains("stopped early", "raise --max-data");
        // Each call burns 20 ms, so there are at most 50 batches of 300 rows in a second.
        assertThat(run.json().at("/legs/0/perSecond").asDouble()).isPositive().isLessThanOrEqualTo(15_000);
    }
}
