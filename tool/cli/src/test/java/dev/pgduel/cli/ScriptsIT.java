package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Database;
import dev.pgduel.runner.run.Run;
import dev.pgduel.testbed.Pgbench;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ServerSession;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.spi.ToolProvider;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The user's own scripts and drivers, through the real distribution. */
class ScriptsIT {
    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void pgbenchsOwnScriptsRunUnchangedOnEveryStackAndTheSumsOfTpcbAgree() throws Exception {
        Database database = SharedServer.newDatabase();
        try (ServerSession session = ServerSession.open(database)) {
            Optional<Pgbench> pgbench = Pgbench.find(Optional.empty());
            assumeTrue(pgbench.isPresent(), "pgbench is not installed");
            Programs.run(pgbench.get().command(database, List.of("-i", "-s", "2")), "", Duration.ofMinutes(2))
                    .orThrow("pgbench failed");
            for (String name : List.of("tpcb-like", "simple-update", "select-only")) {
                Files.writeString(
                        folder.resolve(name + ".sql"),
                        Programs.run(List.of(pgbench.get().program().toString(), "--show-script=" + name))
                                .output());
            }

            String on = " --threads 4 --pool 2 --format json --db " + InProcess.url(database);
            assertThat(InProcess.run(folder, 2, "explain --script ./select-only.sql --script ./tpcb-like.sql" + on)
                            .err())
                    .contains("tpcb-like.sql", "--allow-writes");

            InProcess run = InProcess.run(
                    folder,
                    0,
                    "jmh --quick --allow-writes --script ./tpcb-like.sql@3 --script ./select-only.sql --out ./run"
                            + on);
            JsonNode summary = run.json();
            assertThat(run.err())
                    .as("the calls of every fork and of pgbench")
                    .contains(Run.written(session.number("select count(*) from pgbench_history"), database.address()));
            assertThat(summary.get("cells")).hasSizeGreaterThan(5).allSatisfy(cell -> {
                assertThat(cell.get("errors").asLong()).isZero();
                assertThat(cell.get("operations").findValuesAsText("name")).containsExactly("tpcb-like", "select-only");
                assertThat(cell.get("operations").findValues("calls").stream()
                                .mapToLong(JsonNode::asLong)
                                .sum())
                        .isPositive()
                        .isEqualTo(cell.get("calls").asLong());
            });
            assertThat(summary.get("references")).hasSize(1);
            assertThat(folder.resolve("run/scripts/tpcb-like.sql"))
                    .hasSameTextualContentAs(folder.resolve("tpcb-like.sql"));
            assertThat(
                            session.query(
                                    "select sum(abalance) from pgbench_accounts union all select sum(tbalance) from pgbench_tellers union all select sum(bbalance) from pgbench_branches union all select sum(delta) from pgbench_history"))
                    .hasSize(4)
                    .containsOnly(session.query("select sum(delta) from pgbench_history")
                            .get(0))
                    .doesNotContain("null");
            assertThat(session.number("select max(bid) from pgbench_history"))
                    .as("the scale")
                    .isEqualTo(2);

            assertThat(InProcess.run(folder, 0, "explain --allow-writes --script ./simple-update.sql" + on)
                            .json()
                            .get("explanations"))
                    .hasSizeGreaterThan(4);
        }
    }

    @Test
    @Tag("slow")
    void theOrderServiceRunsOnSpringAndIsRepeatedFromItsOwnFolder() throws Exception {
        InProcess first = InProcess.run(
                folder,
                0,
                "jmh --quick --rate 200 --threads 8 --pool 2 --contender spring-jdbc --contender spring-r2dbc --contender pgjdbc-agroal --format json --out ./run --jvm-arg spring-r2dbc=-Xmx200m --jvm-arg -Dapi.token=hunter2 --scenario",
                Pgduel.HOME.resolve("scenarios/order-service").toString());
        assertThat(first.err()).contains("every contender gets the same rows", "Running --teardown");
        assertThat(first.json().get("cells").findValuesAsText("errors")).containsOnly("0");
        assertThat(first.json().get("explanations").get(0).get("operations").findValuesAsText("roundTrips"))
                .containsExactly("1.0", "1.0", "4.0", "1.0");
        assertThat(folder.resolve("run/manifest.json")).content().contains("-Xmx200m -Dapi.token=****");
        assertThat(FileUtils.listFiles(folder.toFile(), null, true))
                .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("hunter2"));
        assertThat(folder.resolve("run/scenario.yaml"))
                .content()
                .contains("scripts/checkout.sql@300", "scenarios/order-service/");
        assertThat(InProcess.run(folder, 2, "jmh --scenario ./run").err()).contains("Give every --jvm-arg again");
        assertThat(InProcess.run(folder, 0, "explain --contender jasync --baseline jasync --scenario ./run")
                        .out())
                .contains("checkout");
    }

    @Test
    @Tag("slow")
    void aDriverOfTheUsersOwnRunsFromTheDistributionAloneAndIsRefusedOnlyWhatItCannotDo() throws Exception {
        Path jars = Files.createDirectory(folder.resolve("my jars"));
        String classPath =
                FileUtils.listFiles(Pgduel.HOME.resolve("lib").toFile(), new String[] {"jar"}, false).stream()
                        .map(File::toString)
                        .filter(jar -> jar.matches(".*/(pgduel-api|postgresql|jspecify)-.*"))
                        .collect(joining(File.pathSeparator));
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "-cp",
                                classPath,
                                "-d",
                                folder.resolve("classes").toString(),
                                Pgduel.HOME
                                        .resolve("examples/own-driver/src/main/java/com/example/TinyDriver.java")
                                        .toString()))
                .isZero();
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        jars.resolve("tiny.jar").toString(),
                        "-C",
                        folder.resolve("classes").toString(),
                        ".");
        String own = "tiny=own,jar=./my jars,class=com.example.TinyDriver";
        assertThat(InProcess.run(folder, 2, "explain --contender", own).err()).contains("every jar that it needs");
        for (String jar : classPath.split(File.pathSeparator, -1)) {
            FileUtils.copyFileToDirectory(new File(jar), jars.toFile());
        }
        Files.writeString(folder.resolve("two.sql"), "select 20 as n \\gset\nselect :n::int + 1;");
        assertThat(InProcess.run(folder, 0, "jmh --quick --threads 2 --script ./two.sql --format json --contender", own)
                        .json()
                        .get("cells")
                        .get(0)
                        .get("calls")
                        .asLong())
                .isPositive();
        Files.writeString(folder.resolve("linked.sql"), "begin; select 20 as n \\gset\nselect :n::int + 1; commit;");
        assertThat(InProcess.run(folder, 2, "explain --script ./linked.sql --contender", own)
                        .err())
                .contains("tiny: This driver cannot run a transaction that has options");
        assertThat(InProcess.run(folder, 2, "explain --contender", own.replace("Tiny", "Tony"))
                        .err())
                .contains("com.example.TonyDriver");
    }
}
