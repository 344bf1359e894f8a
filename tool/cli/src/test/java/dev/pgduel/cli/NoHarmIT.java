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
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select * from crosstab('select 1, 1, lo_unlink(oid) from pg_largeobject_metadata') as t(a int, b int) | a transaction id
            explain analyze create table if not exists copied as select 1                                       | a transaction id
            select Übergeben(oid) from pg_largeobject_metadata                                                  | lo_unlink
            select pg_advisory_xact_lock(1)                                                                     | pg_advisory_xact_lock
            select * from crosstab('select 1, 1, pg_try_advisory_xact_lock(1)') as t(a int, b bool)             | an advisory lock
            """)
    void whatAReadOnlyTransactionLetsThroughIsRefusedWithNoEffect(String sql, String refusal) throws IOException {
        session.execute("""
                create extension tablefunc;
                create function Übergeben(oid) returns int language sql as 'select lo_unlink($1)';
                select lo_from_bytea(0, 'kept')""");
        Files.writeString(folder.resolve("hidden.sql"), sql + ";");

        assertThat(InProcess.run(folder, 2, "explain --script ./hidden.sql" + on)
                        .err())
                .contains(refusal, "Give --allow-writes");
        assertThat(session.number("select count(*) from pg_largeobject_metadata"))
                .isEqualTo(1);
        assertThat(session.number("select count(to_regclass('copied'))")).isZero();
    }

    /** Release 0.2.0 marked only the scripts, as in old.yaml. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "explain --scenario ./marked.yaml",
                "explain --scenario ./marked.yaml --imported=false --workload row",
                "jmh --scenario ./old.yaml",
                "http --scenario ./old.yaml",
                "explain --scenario ./old.yaml --sql table/**/notes",
                "explain --script ./read.sql --teardown @./dump.sql",
                "explain --script ./insert.sql",
                "explain --script ./call.sql"
            })
    void anImportedScenarioNeverWritesOnTheUsersServer(String command) throws IOException {
        session.execute("insert into notes select generate_series(1, 1000)");
        String header = "-- 50% of the calls.\n";
        Files.writeString(folder.resolve("dump.sql"), "drop table notes; create table notes (n int);");
        Files.writeString(folder.resolve("read.sql"), header + "select count(*) from notes;");
        Files.writeString(folder.resolve("insert.sql"), header + "insert into notes values (1);");
        Files.writeString(folder.resolve("call.sql"), header + "select lookup(7);");
        Files.writeString(folder.resolve("marked.yaml"), "imported: true\nsetup: '@dump.sql'\nscript: rare.sql");
        Files.writeString(folder.resolve("old.yaml"), "setup: '@dump.sql'\nscript: [read.sql@5]");

        assertThat(InProcess.run(folder, 2, command + " --allow-writes" + on).err())
                .contains("An imported scenario writes only on a private server");
        assertThat(notes()).isEqualTo(1000);
    }

    @Test
    void anImportedScriptThatOnlyReadsRunsReadOnlyOnTheUsersServer() throws IOException {
        Files.writeString(
                folder.resolve("read.sql"),
                "-- 100% of the calls.\nselect 1 / (current_setting('transaction_read_only') = 'on')::int;");

        assertThat(InProcess.run(
                                folder,
                                0,
                                "explain --contender pgjdbc --script ./read.sql --allow-writes --out ./run" + on)
                        .err())
                .contains("It only reads.");
        assertThat(folder.resolve("run/scenario.yaml")).content().contains("imported: true");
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
        String[] setUp = {"--setup", "create table mine as select 1 as n", "--teardown", "drop table mine"};
        Pgduel killed = Pgduel.start(
                folder,
                login,
                "jmh --contender pgjdbc --rounds 1 --turns 4 --allow-writes --script read.sql --param n=csv:values.csv --out run"
                        + Pgduel.UNWARMED + on,
                setUp);
        await().atMost(Duration.ofMinutes(2)).until(() -> StoredRun.isRun(folder.resolve("run")));
        killed.process.destroyForcibly().waitFor();
        assertThat(folder.resolve("run/scenario.yaml")).content().contains("n=csv:../values.csv");

        Files.writeString(values, "n\n2\n");
        assertThat(Pgduel.start(folder, login, "jmh --resume run").endsWith(2).err())
                .contains("Give --setup and --teardown again");
        assertThat(Pgduel.start(folder, login, "jmh --resume run", setUp)
                        .endsWith(2)
                        .err())
                .contains("a change in its values");
        assertThat(session.number("select count(*) from mine")).isEqualTo(1);

        Files.writeString(values, "n\n1\n");
        assertThat(Pgduel.start(folder, login, "jmh --resume run", setUp)
                        .endsWith(0)
                        .err())
                .contains("still in place", "Running --teardown")
                .doesNotContain("Running --setup");
        assertThat(session.number("select count(to_regclass('mine'))")).isZero();
    }
}
