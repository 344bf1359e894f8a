package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Database;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.run.Run;
import dev.pgduel.testbed.Ports;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ServerSession;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpIT {
    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void measuresRealServersAndKeepsWhatJmeterWrote() throws Exception {
        JsonNode summary = InProcess.run(
                        folder,
                        0,
                        "http --quick --contender mvc=pgjdbc,stack=mvc --contender r2dbc --threads 4 --dashboard --out ./run --format json")
                .json();
        assertThat(summary.get("cells")).hasSize(3).allSatisfy(cell -> {
            assertThat(cell.get("errors").asInt()).isZero();
            Stream.of(
                            "calls",
                            "bytesPerCall",
                            "cpuMicrosPerCall",
                            "postgresCpuMicrosPerCall",
                            "generatorCpuMicrosPerCall")
                    .forEach(figure ->
                            assertThat(cell.path(figure).asDouble()).as(figure).isPositive());
        });
        StoredRun run = StoredRun.read(folder.resolve("run"));
        long requests = run.turns().stream()
                .mapToLong(turn -> turn.calls() + turn.discardedCalls())
                .sum();
        assertThat(Json.MAPPER
                        .readTree(folder.resolve("run/raw/dashboard/statistics.json")
                                .toFile())
                        .at("/Total/sampleCount")
                        .asLong())
                .isEqualTo(requests);
        assertThat(InProcess.run(0, "report --format json", folder.resolve("run/raw/jtl"))
                        .json()
                        .at("/cells/1/calls")
                        .asLong())
                .isEqualTo(requests);
        assertThat(run.manifest().progress().contenders().get(1).jars())
                .filteredOn(jar -> jar.name().matches("netty-transport-\\d.*"))
                .singleElement()
                .matches(jar ->
                        Files.exists(Pgduel.HOME.resolve("echo-server-lib").resolve(jar.name())));
    }

    @Tag("slow")
    @Test
    void servesScriptsOnSpringsStacksInShortTurnsAndAtAFixedRate() throws Exception {
        Files.writeString(
                folder.resolve("add.sql"),
                "begin; insert into t default values returning id \\gset\nselect :id::int; commit;");
        Files.writeString(folder.resolve("schema.sql"), "create table t (id serial primary key);");
        Database database = SharedServer.newDatabase();
        String scripts = " --script ./add.sql --setup @./schema.sql --allow-writes --threads 4 --pool 2";
        String said = InProcess.run(
                        folder,
                        0,
                        "http --rounds 1 --turns 3 --contender spring-jdbc,stack=mvc --out ./short" + Pgduel.UNWARMED
                                + scripts + " --db " + InProcess.url(database))
                .err();
        try (ServerSession session = ServerSession.open(database)) {
            assertThat(said).contains(Run.written(session.number("select count(*) from t"), database.address()));
        }
        assertThat(StoredRun.read(folder.resolve("short")).turns())
                .hasSize(4)
                .allMatch(turn -> turn.calls() > 0 && turn.errorCount() == 0)
                .filteredOn(turn -> turn.role() == Turn.Role.RATE)
                .hasSize(2);

        assertThat(InProcess.run(
                                folder,
                                0,
                                "http --rounds 1 --turns 1 --turn 2s --rate 50 --contender spring-r2dbc --format markdown --out ./paced"
                                        + Pgduel.UNWARMED + scripts)
                        .out())
                .contains("50 calls a second offered")
                .doesNotContain("JMeter times");
        // The planner may lengthen the turn. Both contenders get the same Poisson arrivals.
        List<Turn> paced = StoredRun.read(folder.resolve("paced")).turns();
        double due = 50 * paced.get(0).nanos() / 1e9;
        assertThat(paced)
                .hasSize(2)
                .allSatisfy(turn -> assertThat((double) turn.latencyMicros().getTotalCount())
                        .isCloseTo(due, within(5 * Math.sqrt(due))));
    }

    @Test
    void aStallShowsInTheLatencyOfEveryRequestThatWasDueDuringIt() throws Exception {
        try (MadeEcho stalling = new MadeEcho(value -> {
            LockSupport.parkNanos(Math.max(0, 300 - System.currentTimeMillis() % 1_000) * 1_000_000);
            return value;
        })) {
            InProcess.run(
                    folder,
                    0,
                    "http --rounds 1 --turns 1 --turn 3s --max-warmup 0 --rate 60 --threads 4 --out ./stalled --target http://127.0.0.1:"
                            + stalling.port());
        }
        // A fifth of the requests are due over 100 ms before a stall ends. Timed from their sending, only four in 60
        // would be slow.
        assertThat(StoredRun.read(folder.resolve("stalled")).turns())
                .isNotEmpty()
                .allSatisfy(turn -> assertThat(turn.latencyMicros().getValueAtPercentile(90))
                        .isGreaterThan(100_000));
    }

    @Test
    void aWrongReplyFailsTheRun() throws Exception {
        try (MadeEcho wrong = new MadeEcho(value -> "same")) {
            assertThat(InProcess.run(folder, 3, "http --quick --threads 2 --target http://127.0.0.1:" + wrong.port())
                            .err())
                    .contains("wrong reply");
        }
    }

    @Tag("slow")
    @Test
    void twoRemoteEnginesShareTheLoadOverTls() throws Exception {
        Programs.run(List.of(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "RSA",
                        "-alias",
                        "rmi",
                        "-dname",
                        "CN=rmi",
                        "-storetype",
                        "JKS",
                        "-storepass",
                        "changeit",
                        "-keypass",
                        "changeit",
                        "-keystore",
                        folder.resolve("rmi_keystore.jks").toString()))
                .orThrow("keytool failed");
        List<Integer> ports = List.of(Ports.free(), Ports.free());
        List<Pgduel> engines = new ArrayList<>();
        try (MadeEcho echo = new MadeEcho(value -> value)) {
            for (int port : ports) {
                engines.add(new Pgduel(
                        Pgduel.HOME.resolve("bin/jmeter"),
                        folder,
                        Map.of("JVM_ARGS", "-XX:TieredStopAtLevel=1"),
                        List.of(
                                "-s",
                                "-j",
                                port + ".log",
                                "-Dserver_port=" + port,
                                "-Jserver.rmi.localport=" + Ports.free(),
                                "-Djava.rmi.server.hostname=127.0.0.1")));
            }
            for (int port : ports) {
                await().atMost(Duration.ofMinutes(1))
                        .ignoreExceptions()
                        .until(() ->
                                Files.readString(folder.resolve(port + ".log")).contains("Bound to RMI registry"));
            }
            InProcess.run(
                    folder,
                    0,
                    "http --quick --threads 3 --rmi-keystore ./rmi_keystore.jks --out ./run --target far=http://127.0.0.1:"
                            + echo.port() + " --engines 127.0.0.1:" + ports.get(0) + ",127.0.0.1:" + ports.get(1));
            assertThat(StoredRun.read(folder.resolve("run")).turns())
                    .hasSize(2)
                    .allMatch(turn -> turn.calls() > 0 && turn.errorCount() == 0);
            try (InputStream jtl =
                    new GZIPInputStream(Files.newInputStream(folder.resolve("run/raw/jtl/1-far-threads-3.jtl.gz")))) {
                assertThat(new String(jtl.readAllBytes(), UTF_8)
                                .lines()
                                .skip(1)
                                .map(line -> line.split(",", -1)[5])
                                .distinct())
                        .hasSize(3)
                        .anyMatch(thread -> thread.contains(":" + ports.get(0)))
                        .anyMatch(thread -> thread.contains(":" + ports.get(1)));
            }
        } finally {
            engines.forEach(Pgduel::close);
        }
    }
}
