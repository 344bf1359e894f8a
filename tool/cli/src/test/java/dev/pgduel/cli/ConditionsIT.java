package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.cli.options.DriverOptions;
import dev.pgduel.cli.options.MeasuringOptions;
import dev.pgduel.cli.options.Parser;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.cli.options.ScenarioFile;
import dev.pgduel.cli.options.ScenarioOptions;
import dev.pgduel.cli.options.ServerOptions;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.runner.jmh.JmhLoadGenerator;
import dev.pgduel.testbed.MavenRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Other workloads, delays, rates and releases, on a private server. */
class ConditionsIT {
    @TempDir
    Path folder;

    @Test
    void explainTellsVertxWithItsCacheFromVertxWithout() throws Exception {
        JsonNode summary = InProcess.run(
                        0,
                        "explain --contender vertx --contender bare=vertx,cachePreparedStatements=false --contender vertx-pipelined --threads 50 --format json"
                                + SharedServer.option() + " --out",
                        folder)
                .json();
        JsonNode seen = summary.get("explanations");
        assertThat(seen)
                .extracting(
                        each -> each.get("roundTrips").asDouble(),
                        each -> each.get("parses").asDouble())
                .containsExactly(tuple(1.0, 0.0), tuple(2.0, 1.0), tuple(1.0, 0.0));
        assertThat(seen.at("/0/messages").asText())
                .isEqualTo("> Bind Execute Sync < BindComplete DataRow CommandComplete ReadyForQuery");
        assertThat(seen.at("/0/resultFormat").asText()).isEqualTo("binary");
        assertThat(seen)
                .extracting(
                        each -> each.get("backends").asInt(),
                        each -> each.get("pipelineDepth").asInt() > 1)
                .containsExactly(
                        tuple(10, false),
                        tuple(10, false),
                        tuple(Math.min(10, Runtime.getRuntime().availableProcessors()), true));
        assertThat(summary.findValuesAsText("kind")).contains("unequal-work");
    }

    @Test
    void sqlThatIsTooLongForVertxToCacheIsWarnedOfUntilItsLimitIsRaised() throws Exception {
        String sql = "select 1 as n" + ", 1".repeat(700);
        JsonNode summary = InProcess.run(
                        0,
                        "explain --contender vertx --contender raised=vertx,preparedStatementCacheSqlLimit=5000 --threads 2 --format json"
                                + SharedServer.option() + " --out",
                        folder,
                        "--sql",
                        sql)
                .json();
        assertThat(summary.get("explanations"))
                .extracting(each -> each.get("parses").asDouble())
                .containsExactly(1.0, 0.0);
        assertThat(summary.get("warnings").findValuesAsText("message"))
                .anyMatch(text -> text.contains("2,048 characters or more, so vertx had yours"));
    }

    @Test
    void aPoolThatFillsInTheBackgroundAddsNothingToTheBytesOfACall() throws Exception {
        JsonNode seen = InProcess.run(0, "explain --contender pgjdbc --pool 30 --format json --out", folder)
                .json()
                .at("/explanations/0");
        assertThat(seen.get("bytesSent").asDouble()).isEqualTo(49);
        assertThat(seen.get("bytesReceived").asDouble()).isEqualTo(48);
    }

    @Tag("slow")
    @Test
    void everyDriverDecodesTheSameThousandRowsInAnyRelease() throws Exception {
        InProcess run = InProcess.run(
                0,
                "explain --details --workload rows --threads 2 --contender pgjdbc --contender pgjdbc@42.2.5 --contender r2dbc --contender vertx --out",
                folder);
        assertThat(run.err()).contains("every contender gets the same rows.");
        assertThat(run.out()).contains("DataRow x1000", "pgjdbc@42.2.5");
    }

    @Tag("slow")
    @Test
    void aReleaseThatDoesNotFitGetsAMessage() throws Exception {
        assertThat(InProcess.run(2, "explain --contender vertx@4.5.7 --out", folder)
                        .err())
                .contains("does not fit its adapter");
    }

    @Tag("slow")
    @Test
    void aScenarioMapsDelayAndPoolAndItsOwnCopyRepeatsIt() throws Exception {
        Files.writeString(
                folder.resolve("far.yaml"),
                "contender: [old=pgjdbc@42.2.5, vertx-pipelined]\ndelay: [0, 10ms]\npool: [1, 2]\nthreads: 99\nrounds: 9\nflame: true\n");
        InProcess run = InProcess.run(folder, 0, "jmh --scenario ./far.yaml --quick --threads 20 --out ./run");
        assertThat(run.err()).contains("delay: [0, 10ms]", "threads: [20]");
        StoredRun stored = StoredRun.read(folder.resolve("run"));
        // A connection that is not pipelined cannot answer more than once in each round trip.
        assertThat(stored.turns())
                .hasSize(12)
                .filteredOn(turn -> turn.point().delayMicros() > 0)
                .allMatch(turn -> (turn.perSecond() <= 125 * turn.point().pool())
                        != turn.contender().equals("vertx-pipelined"));
        assertThat(stored.manifest().progress().contenders().get(0).jars())
                .extracting(Manifest.Jar::name)
                .contains("postgresql-42.2.5.jar")
                .noneMatch(name -> name.startsWith("postgresql-42.7"));
        assertThat(stored.manifest().progress().why().delays())
                .extracting(Evidence.Delay::askedMicros)
                .containsExactly(10_000L);
        assertThat(folder.resolve("run/flame-2-vertx-pipelined.html")).content().contains("netty");
        InProcess.run(folder, 0, "explain --scenario ./run/scenario.yaml --out ./again");
        assertThat(Files.readAllLines(folder.resolve("again/scenario.yaml")))
                .containsExactlyElementsOf(Files.readAllLines(folder.resolve("run/scenario.yaml")).stream()
                        .filter(line -> !line.matches("(cores|quick|turns?|max-warmup|flame):.*"))
                        .toList());
    }

    @Test
    @Tag("slow")
    void aFixedRateIsOfferedAndTheFastCallsAreKeptApart() throws Exception {
        JsonNode cells = InProcess.run(
                        folder,
                        0,
                        "jmh --quick --contender vertx --workload mixed --rate 1000 --threads 20 --turn 1s --out ./run --format json"
                                + SharedServer.option())
                .json()
                .get("cells");
        assertThat(cells).hasSize(2).allSatisfy(cell -> {
            assertThat(cell.get("rate").asInt()).isEqualTo(1_000);
            assertThat(cell.get("fastP50Micros").asDouble())
                    .isLessThan(cell.get("maxMicros").asDouble());
        });
        assertThat(StoredRun.read(folder.resolve("run")).turns()).hasSize(2).allSatisfy(turn -> {
            // The calls that were due are timed, however late they end. A Poisson count of 1,000 has a deviation of 32.
            long due = turn.latencyMicros().getTotalCount();
            assertThat(due).isBetween(850L, 1_150L);
            // Each of the 20 callers makes every hundredth call slow.
            assertThat(due - turn.fastLatencyMicros().getTotalCount()).isBetween(1L, due / 100 + 20);
            assertThat(turn.latencyMicros().getMaxValue()).isGreaterThanOrEqualTo(100_000);
        });
    }

    static class ScenarioOfRounds {
        @CommandLine.Mixin
        ScenarioOptions options = new ScenarioOptions();

        @CommandLine.Mixin
        DriverOptions drivers = new DriverOptions();

        @CommandLine.Mixin
        MeasuringOptions measuring = new MeasuringOptions();

        @CommandLine.Mixin
        ServerOptions server = new ServerOptions();
    }

    @Test
    void everyShippedScenarioLoads() {
        assertThat(FileUtils.listFiles(Pgduel.HOME.resolve("scenarios").toFile(), null, false))
                .hasSizeGreaterThan(2)
                .allSatisfy(file -> {
                    CommandLine command = Parser.of(ScenarioOfRounds.class);
                    command.parseArgs();
                    ScenarioFile.load(file.toPath(), command.getCommandSpec(), Set.of());
                    ScenarioOfRounds given = command.getCommand();
                    assertThat(given.options
                                    .resolve(
                                            given.drivers.subject(JmhLoadGenerator.usualContenders()),
                                            RunKind.JMH,
                                            JmhLoadGenerator.defaults(),
                                            given.measuring,
                                            given.server,
                                            new Resolution(command.getCommandSpec()))
                                    .points())
                            .isNotEmpty();
                });
    }

    @Tag("slow")
    @Test
    void aBeginThatTravelsWithItsStatementIsNoPipelining() throws Exception {
        assertThat(InProcess.run(
                                folder,
                                0,
                                "explain --contender pgjdbc@42.7.7 --workload transaction --threads 1 --format json")
                        .json()
                        .at("/explanations/0/pipelineDepth")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    @Tag("slow")
    void aLocalJarAndAPoolsReleaseTakeThePlaceOfTheBuiltInOnes() throws IOException {
        Files.copy(MavenRepository.fetch("org.postgresql:postgresql:42.7.7").get(0), folder.resolve("build.jar"));
        InProcess.run(
                folder,
                0,
                "jmh --quick --threads 1 --contender new=pgjdbc@./build.jar,poolVersion=5.1.0 --out ./run"
                        + SharedServer.option());

        assertThat(StoredRun.read(folder.resolve("run"))
                        .manifest()
                        .progress()
                        .contenders()
                        .get(0)
                        .jars())
                .extracting(Manifest.Jar::name)
                .filteredOn(name -> name.matches("(build|postgresql|Hikari).*"))
                .containsExactlyInAnyOrder("build.jar", "HikariCP-5.1.0.jar");
    }
}
