package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Database;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is checked and counted before any load. */
class FirstLookIT {
    @TempDir
    Path folder;

    private InProcess explain(int status, String options, String setUp, String script) throws IOException {
        Files.writeString(folder.resolve("mine.sql"), script);
        return InProcess.run(
                folder,
                status,
                "explain --format json --allow-writes --script ./mine.sql --threads 1 --pool 1 " + options
                        + SharedServer.option(),
                "--setup",
                setUp);
    }

    @ParameterizedTest
    @CsvSource({"value, column 1", "rows, their number"})
    @Tag("slow")
    void aGateFailsADriverThatSpoilsOneReplyInFour(String bug, String place) throws IOException {
        OwnDrivers.packInto(folder);

        InProcess run = InProcess.run(
                folder,
                3,
                "jmh --gate cpu:50% --allow-writes --threads 1 --contender pgjdbc --contender bad=own,jar=./jars,class="
                        + GarblingDriver.class.getName() + ",bug=" + bug + SharedServer.option(),
                "--sql",
                "select generate_series(1, 4)");

        assertThat(run.err()).contains("bad and pgjdbc get different rows for the same call, in " + place);
    }

    /** With a primary key the calls cannot be repeated, so each contender needs keys of its own. */
    @ParameterizedTest
    @ValueSource(strings = {"", "primary key"})
    void copiesOfOneDriverTakeTheSameBranchesOfAScriptThatWrites(String key) throws IOException {
        JsonNode summary = explain(
                        0,
                        "--contender a=pgjdbc --contender b=pgjdbc --contender c=pgjdbc --contender d=pgjdbc",
                        "create table audit (item bigint " + key + ")",
                        """
                \\set coin random(1, 4)
                \\set id random(1, 1000000000000)
                begin;
                \\if :coin > 1
                select 1;
                \\endif
                \\if :coin > 2
                select 2;
                \\endif
                \\if :coin > 3
                select 3;
                \\endif
                insert into audit values (:id);
                commit;""")
                .json();

        assertThat(Set.copyOf(summary.get("explanations").findValuesAsText("roundTrips")))
                .hasSize(1);
    }

    @Test
    void aScriptMayUseAColumnThatItAddsItself() throws IOException {
        InProcess run = explain(0, "--contender pgjdbc", "create table doc (id int)", """
                do $$ begin alter table doc add column if not exists views int; end $$;
                begin; select views from doc; commit;""");

        assertThat(run.json().get("explanations")).hasSize(1);
    }

    @Test
    void aHugeResultIsRefusedAtItsLimit() throws IOException {
        assertThat(explain(
                                2,
                                "--contender pgjdbc,defaultRowFetchSize=1000",
                                "select 1",
                                "begin; select generate_series(1, 1000000), repeat('x', 200); commit;")
                        .err())
                .contains("over 200,000 rows");
    }

    @Test
    void aBatchWithGeneratedKeysIsOneBatch() throws IOException {
        JsonNode summary = InProcess.run(
                        folder,
                        0,
                        "explain --format json --allow-writes --contender pgjdbc --contender spring-jdbc --batch 20 --param int:1..9"
                                + SharedServer.option(),
                        "--setup",
                        "create table t (id serial, n int)",
                        "--sql",
                        "insert into t (n) values ($1) returning id")
                .json();

        assertThat(summary.get("explanations").findValues("roundTrips"))
                .hasSize(2)
                .allMatch(trips -> trips.asDouble() <= 3);
    }

    @Test
    void aFunctionWithAnEffectNeedsPermissionAndAHarmlessOneDoesNot() throws IOException {
        Database database = SharedServer.newDatabase();
        try (ServerSession session = ServerSession.open(database)) {
            session.execute("""
                    select lo_from_bytea(4242, 'contract');
                    create function purge() returns int language sql as 'select lo_unlink(4242)';
                    create function twice(i int) returns int language plpgsql as 'begin return 2 * i; end'""");
            String line = "explain --threads 1 --contender pgjdbc --db " + InProcess.url(database);

            assertThat(InProcess.run(folder, 2, line, "--sql", "select purge()").err())
                    .contains("lo_unlink (through purge)", "--allow-writes");
            assertThat(InProcess.run(folder, 2, line, "--contender", "b=pgjdbc,connectionInitSql=select purge()")
                            .err())
                    .contains("connectionInitSql");
            InProcess.run(folder, 0, line, "--sql", "select twice(2)");
            assertThat(session.number("select count(*) from pg_largeobject")).isOne();
        }
    }

    @Tag("slow")
    @Test
    void theDriverUnderSpringHasItsOwnOptionWhichTheErrorNames() throws IOException {
        assertThat(InProcess.run(folder, 2, "explain --contender spring-jdbc@42.7.10")
                        .err())
                .contains("spring-jdbc,driverVersion=42.7.10");
        InProcess.run(folder, 0, "jmh --quick --threads 1 --contender spring-jdbc,driverVersion=42.2.5 --out ./run");
        assertThat(folder.resolve("run/manifest.json"))
                .content()
                .contains("postgresql-42.2.5.jar")
                .doesNotContain("postgresql-42.7");
    }
}
