package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pgduel.api.Database;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What pgduel must never do to the user's database. */
class NoHarmIT {
    @TempDir
    Path folder;

    private final Database database = SharedServer.newDatabase();
    private final ServerSession session = ServerSession.open(database);
    private String on;

    @BeforeEach
    void makeTables() throws IOException {
        on = " --threads 2 --pool 2 --db " + InProcess.url(database);
        session.execute("""
                create table notes (n int);
                create function lookup(k int) returns int language plpgsql as $$
                begin if k = 7 then insert into notes values (k); end if; return k; end $$""");
        Files.writeString(folder.resolve("rare.sql"), "\\set k random(1, 10)\nbegin;\nselect lookup(:k);\ncommit;");
    }

    @AfterEach
    void logOut() {
        session.close();
    }

    private long notes() {
        return session.number("select count(*) from notes");
    }

    @Test
    void aSetUpThatFailsIsNeverTornDownAndSaysWhatItLeft() throws IOException {
        assertThat(InProcess.run(
                                folder,
                                2,
                                "explain --allow-writes" + on,
                                "--setup",
                                "create table mine (n int); begin; create table lost (n int); create table notes (n int); commit",
                                "--teardown",
                                "drop table notes")
                        .err())
                .contains(
                        "already exists", "which is 1 statement: create table mine (n int).", "--teardown was not run");
        assertThat(session.query("select tablename from pg_tables where schemaname = 'public' order by 1"))
                .containsExactly("mine", "notes");
    }

    @Test
    void theShippedScenarioLeavesASchemaOfItsNameAlone() throws IOException {
        session.execute("create schema pgduel_order_service; create table pgduel_order_service.mine as select 1");
        InProcess.run(
                folder,
                2,
                "explain" + on,
                "--scenario",
                Pgduel.HOME.resolve("scenarios/order-service").toString());
        assertThat(session.number("select count(*) from pgduel_order_service.mine"))
                .isEqualTo(1);
    }

    @Test
    void aSetUpThatLeavesATransactionOpenIsRefusedBeforeItRuns() throws IOException {
        assertThat(InProcess.run(
                                folder,
                                2,
                                "explain --allow-writes" + on,
                                "--setup",
                                "insert into notes values (1); begin; insert into notes values (2);")
                        .err())
                .contains("never committed");
        assertThat(notes()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spring-r2dbc                                                  | 25006
            pgjdbc,options=-cwork_mem=8MB                                 | 25006
            pgjdbc,options=-cdefault_transaction_read_only=off            | can write outside a transaction
            pgjdbc,connectionInitSql=begin read write                     | would lift the read-only guard
            """)
    void noContenderWritesWithoutPermission(String contender, String refusal) throws IOException {
        assertThat(InProcess.run(folder, 2, "explain --seed 1 --script ./rare.sql" + on, "--contender", contender)
                        .err())
                .contains(refusal);
        assertThat(notes()).isZero();
    }

    @Test
    void explainMakesAHandfulOfWritingCallsAndSaysHowMany() throws IOException {
        String said = InProcess.run(
                        folder,
                        0,
                        "explain --allow-writes --contender pgjdbc --contender vertx --param int:1..9" + on,
                        "--sql",
                        "insert into notes values ($1)")
                .err();
        assertThat(notes()).isEqualTo(4);
        assertThat(said).contains("committed 4 writing calls on " + database.address());
    }

    @Test
    @Tag("slow")
    void aKilledRunIsResumedOnItsOwnSetUpUnlessItsValuesHaveChanged() throws Exception {
        Path values = Files.writeString(folder.resolve("values.csv"), "n\n1\n");
        Files.writeString(folder.resolve("read.sql"), "select n from mine where n = :n;");
        Map<String, String> login = Map.of("PGPASSWORD", database.password().reveal());
        Pgduel killed = Pgduel.start(
                folder,
                login,
                "jmh --contender pgjdbc --rounds 1 --turns 4 --allow-writes --script read.sql --param n=csv:values.csv --out run"
                        + Pgduel.UNWARMED + on,
                "--setup",
                "create table mine as select 1 as n",
                "--teardown",
                "drop table mine");
        await().atMost(Duration.ofMinutes(2)).until(() -> StoredRun.isRun(folder.resolve("run")));
        killed.process.destroyForcibly().waitFor();
        assertThat(folder.resolve("run/scenario.yaml")).content().contains("n=csv:../values.csv");

        Files.writeString(values, "n\n2\n");
        assertThat(Pgduel.start(folder, login, "jmh --resume run").endsWith(2).err())
                .contains("a change in its values");
        assertThat(session.number("select count(*) from mine")).isEqualTo(1);

        Files.writeString(values, "n\n1\n");
        assertThat(Pgduel.start(folder, login, "jmh --resume run").endsWith(0).err())
                .contains("still in place", "Running --teardown")
                .doesNotContain("Running --setup");
        assertThat(session.number("select count(to_regclass('mine'))")).isZero();
    }
}
