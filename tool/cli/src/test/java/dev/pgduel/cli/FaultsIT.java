package dev.pgduel.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Database;
import dev.pgduel.results.store.CureTest;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultsIT {
    @TempDir
    Path folder;

    private static Map<String, JsonNode> outcomes(InProcess ended) throws Exception {
        Map<String, JsonNode> all = new HashMap<>();
        ended.json()
                .get("faults")
                .forEach(each -> all.put(
                        each.get("contender").asText() + " " + each.get("fault").asText(), each));
        return all;
    }

    @Test
    void aHangALostWriteACrossedReplyAndADoubleWriteAreEachCaught() throws Exception {
        OwnDrivers.packInto(folder);
        List<String> bugs = List.of("none", "hang", "lose", "cross", "twice");
        Map<String, JsonNode> found = outcomes(InProcess.run(
                folder,
                0,
                "faults --quick --fault kill --rate 50 --format json"
                        + bugs.stream()
                                .map(bug -> " --contender " + bug + "=own,jar=./jars,class="
                                        + PlantedDriver.class.getName() + ",bug=" + bug)
                                .collect(joining())));

        List<String> figures = List.of("failedCalls", "hungCalls", "lostWrites", "wrongReplies", "doubleWrites");
        for (String bug : bugs) {
            for (String figure : figures) {
                assertThat(found.get(bug + " kill").get(figure).asLong())
                        .as(figure + " of " + bug)
                        .isEqualTo(bugs.indexOf(bug) == figures.indexOf(figure) ? 1 : 0);
            }
        }
        assertThat(found.get("hang kill").at("/cures/0/options")).isEmpty();
    }

    @Tag("slow")
    @Test
    void pgjdbcComesBackFromARestartAndNeedsAnOptionToFollowAFailover() throws Exception {
        Map<String, JsonNode> found = outcomes(InProcess.run(
                folder,
                0,
                "faults --rounds 1 --watch 9s --fault restart,failover --contender pgjdbc --out ./run --format json"));

        assertThat(found.values())
                .hasSize(4)
                .allSatisfy(each -> assertThat(each.get("lostWrites").asLong()).isZero());
        assertThat(found.get("pgjdbc restart").get("recovered").asBoolean()).isTrue();
        assertThat(found.get("pgjdbc failover").get("recovered").asBoolean()).isFalse();
        assertThat(found.get("pgjdbc failover").get("failures").toString()).contains("25006");
        assertThat(found.get("pgjdbc failover").at("/cures/0/options").toString())
                .contains("targetServerType=primary");
        assertThat(InProcess.run(0, "report", folder.resolve("run")).out())
                .containsSubsequence(
                        "did not recover",
                        "For pgjdbc, the advised options cure the failover.",
                        "addDataSourceProperty(\"targetServerType\", \"primary\")");
        assertThat(folder.resolve("run/failover.svg")).exists();
    }

    @Tag("slow")
    @Test
    void aReadTimeOutThatFailsHealthyCallsDoesHarmAndTheAdvisedOneDoesNone() throws Exception {
        String screen = InProcess.run(
                        folder,
                        0,
                        "faults --rounds 1 --watch 4s --fault kill --contender vertx --contender mine=vertx,readIdleTimeout=5,idleTimeout=0,connectionTimeout=30 --out ./run")
                .out();

        Map<String, CureTest.Healthy> healthy = CureTest.read(folder.resolve("run")).orElseThrow().stream()
                .collect(toMap(CureTest::contender, CureTest::healthy));
        // The slow call outlasts the time-out after the spells of 1.8 s and 2.9 s, and on a quick machine after that of
        // 4.6 s.
        assertThat(healthy.get("mine").committedAnyway()).isGreaterThanOrEqualTo(2);
        assertThat(healthy.get("vertx+advised").failedCalls()).isZero();
        assertThat(screen).contains("For mine, your own options do harm.");
    }

    @Tag("slow")
    @Test
    void aUsersServerGetsOnlyTheBlackholeAndKeepsNoTable() throws Exception {
        Database database = SharedServer.newDatabase();
        try (ServerSession session = ServerSession.open(database)) {
            String faults = "faults --quick --contender pgjdbc --pool 2 --format json --db " + InProcess.url(database);
            assertThat(InProcess.run(folder, 2, faults + " --allow-writes --fault kill")
                            .err())
                    .contains("never restarts your server");
            assertThat(InProcess.run(folder, 2, faults).err()).contains("--allow-writes");

            InProcess run = InProcess.run(folder, 0, faults + " --allow-writes");
            assertThat(run.err()).containsPattern("committed [1-9][\\d,]+ writing calls on 127");
            JsonNode plain = outcomes(run).get("pgjdbc blackhole");
            assertThat(plain.get("recovered").asBoolean()).isFalse();
            assertThat(plain.get("hungCalls").asLong()).isGreaterThan(100);
            assertThat(plain.get("connectionsAfter").asLong()).isZero();
            assertThat(session.number("select count(*) from pg_namespace where nspname like 'pgduel%'"))
                    .isZero();
        }
    }
}
