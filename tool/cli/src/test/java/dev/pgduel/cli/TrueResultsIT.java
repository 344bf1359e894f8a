package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Database;
import dev.pgduel.results.store.Phase;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workloads whose result is easily misstated, each against what the server itself knows. */
class TrueResultsIT {
    @TempDir
    Path folder;

    private JsonNode run(String line, String setUp, String script) throws IOException {
        Files.writeString(folder.resolve("mine.sql"), script);
        return InProcess.run(
                        folder,
                        0,
                        line + " --format json --allow-writes --script ./mine.sql" + SharedServer.option(),
                        "--setup",
                        setUp)
                .json();
    }

    @Test
    void failedCallsLeadTheAnswerWithoutTheirValuesAndAnUpdateThatMissesIsNamed() throws IOException {
        JsonNode summary = run(
                "jmh --quick --contender pgjdbc --threads 2 --pool 2 --out ./run",
                "create table keys (k int primary key); create table versions (v int)",
                "\\set k random(7770001, 7770900)\nbegin; update versions set v = 2 where v = 1; insert into keys values (:k); commit;");

        assertThat(summary.at("/answer/0").asText())
                .matches("Calls failed: [\\d.]+% for control and [\\d.]+% for pgjdbc\\..*");
        assertThat(summary.at("/failedCalls/1/causes").fieldNames())
                .toIterable()
                .containsExactly("23505");
        assertThat(summary.get("warnings").findValuesAsText("message"))
                .anyMatch(message -> message.startsWith("Calls failed with 23505, and"))
                .anyMatch(message -> message.contains("the script mine changed no rows in 100.0% of its calls"));
        assertThat(folder.resolve("run/turns.jsonl")).content().doesNotContain("(7770");
    }

    @Test
    @Tag("slow")
    void deadlocksAreCountedAndNamed() throws IOException {
        JsonNode summary = run(
                "jmh --quick --contender pgjdbc --threads 3 --pool 3 --turn 50ms",
                "create table accounts as select generate_series(1, 3) as id, 0 as n",
                """
                \\set a random(1, 3)
                \\set b random(1, 3)
                begin; set local deadlock_timeout = '100ms';
                update accounts set n = n + 1 where id = :a; update accounts set n = n + 1 where id = :b; commit;""");
        assertThat(summary.get("warnings").toString()).contains("40P01 (deadlock detected)");
    }

    @Test
    void everyPageOfRowsIsARoundTrip() throws IOException {
        JsonNode summary = run(
                "explain --contender r2dbc,fetchSize=100 --contender pgjdbc --threads 1 --pool 1",
                "select 1",
                "select generate_series(1, 1000);");
        // Ten full pages, an empty one that shows the end, and the closing of the portal.
        assertThat(summary.get("explanations").findValuesAsText("roundTrips")).containsExactly("12.0", "1.0");
        assertThat(summary.findValuesAsText("kind")).doesNotContain("unequal-work");
    }

    @Tag("slow")
    @Test
    void aCallThatOutlastsTheWatchStillKeepsItsBackendWorking() throws IOException {
        JsonNode seen = run(
                        "explain --contender pgjdbc --threads 1 --pool 1", "select 1", "select 1 from pg_sleep(0.5);")
                .at("/explanations/0");
        assertThat(List.of(
                        seen.get("backends").asInt(), seen.get("pipelineDepth").asInt()))
                .containsExactly(1, 1);
    }

    @Test
    @Tag("slow")
    void atARateEveryContenderGetsTheSameCallsAndNewKeysStayNew() throws IOException {
        Files.writeString(folder.resolve("fresh.sql"), "insert into fresh values (:key::uuid);");
        Files.writeString(folder.resolve("seen.sql"), "\\set k random(1, 1000000000)\ninsert into seen values (:k);");
        Database database = SharedServer.newDatabase();
        JsonNode summary = InProcess.run(
                        folder,
                        0,
                        "jmh --quick --contender vertx --contender twin=vertx --rate 300 --p99 1s --pool 1,2 --script ./seen.sql --script ./fresh.sql --param key=uuid --allow-writes --format json --out ./run --db "
                                + InProcess.url(database),
                        "--setup",
                        "create table seen (k int); create table fresh (k uuid primary key)")
                .json();

        assertThat(summary.get("cells"))
                .hasSize(6)
                .allSatisfy(cell -> assertThat(cell.get("errors").asLong()).isZero());
        assertThat(summary.get("cells").findValuesAsText("pool")).containsOnly("1", "2");
        try (ServerSession session = ServerSession.open(database)) {
            assertThat(session.number("select count(*) from (select from seen group by k having count(*) = 3) shared"))
                    .isGreaterThan(20);
        }
        assertThat(StoredRun.read(folder.resolve("run")).manifest().progress().phaseSeconds())
                .containsKeys(Phase.STARTING, Phase.MEASURING);
    }
}
