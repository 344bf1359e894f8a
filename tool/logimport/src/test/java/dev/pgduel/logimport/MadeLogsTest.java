package dev.pgduel.logimport;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.pgduel.logimport.traffic.LeftOuts;
import dev.pgduel.results.input.ValueRows;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports small made-up logs, with and without a server. */
class MadeLogsTest {
    private static PrivateServer server;

    @TempDir
    Path folder;

    private final StringBuilder log = new StringBuilder();
    private double millis;
    private Imported imported;

    @BeforeAll
    static void start() {
        server = PrivateServer.start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    /** Each statement takes half a millisecond. */
    private void logged(String sql, Object... values) {
        millis += 0.5;
        String prefix = String.format(
                Locale.ROOT,
                "2026-01-05 10:%02d:%06.3f UTC [71] app@shop ",
                (int) millis / 60_000,
                Math.floor(millis) % 60_000 / 1e3);
        log.append(prefix + "LOG:  duration: 0.500 ms  execute S_1: " + sql + "\n");
        if (values.length > 0) {
            log.append(IntStream.range(0, values.length)
                    .mapToObj(i -> "$" + (i + 1) + " = '" + values[i] + "'")
                    .collect(joining(", ", prefix + "DETAIL:  parameters: ", "\n")));
        }
    }

    /** Gives the most frequent script, without its comments. */
    private String script(String tables) throws IOException {
        Path file = Files.writeString(folder.resolve("log"), log);
        if (tables == null) {
            imported =
                    new LogImport(List.of(file), null, folder.resolve("out"), new Copy.None(), null, null, 100).run();
        } else {
            try (ServerSession session = ServerSession.open(server.database())) {
                session.execute("drop schema public cascade; create schema public; " + tables);
            }
            imported = Replay.imported(file, folder.resolve("out"), server.database());
        }
        return Files.readString(
                        folder.resolve("out/" + imported.scripts().get(0).name() + ".sql"))
                .replaceAll("(?m)^--.*\n", "");
    }

    @Test
    void eachCallKeepsItsOwnPauseAndTheLoadIsThatOfArithmetic() throws IOException {
        for (int call = 0; call < 200; call++) {
            millis = call * 100.0;
            logged("begin");
            logged("select a from t");
            millis += call % 10 == 0 ? 90 : 10;
            logged("select b from t");
            logged("commit");
        }
        assertThat(script(null))
                .isEqualTo("begin;\nselect a from t;\n\\sleep :pause_ms ms\nselect b from t;\ncommit;\n");
        assertThat(ValueRows.read(folder.resolve("out/select-t.csv"), List.of("pause_ms")).stream()
                        .collect(groupingBy(row -> row.get(0), Collectors.counting())))
                .isEqualTo(Map.of("10", 180L, "90", 20L));
        // Ten calls a second hold a connection for 20 ms on average.
        assertThat(imported.busyConnections()).isCloseTo(0.2, within(0.01));
    }

    @Test
    void aClockOfWholeSecondsGivesTheMeanPause() throws IOException {
        Random random = new Random(1);
        for (int call = 0; call < 4_000; call++) {
            millis += random.nextInt(200);
            logged("begin");
            logged("select a from t");
            millis += 50;
            logged("commit");
        }
        log.replace(0, log.length(), log.toString().replaceAll("\\.\\d{3} UTC", " UTC"));
        assertThat(Integer.parseInt(script(null).replaceAll("\\D", ""))).isCloseTo(50, within(8));
    }

    @Test
    void aSettingLastsUntilItIsResetOrRolledBack() throws IOException {
        logged("set application_name = 'shop'");
        logged("set search_path to \"North\", public");
        logged("begin");
        logged("set app.tenant = 7");
        logged("rollback");
        logged("select a from t");
        logged("select a from t");
        logged("reset all");
        logged("select b from t");
        assertThat(script(null))
                .isEqualTo(
                        "begin;\nselect set_config('search_path', :search_path, true);\nselect a from t;\ncommit;\n");
        assertThat(ValueRows.read(folder.resolve("out/select-t.csv"), List.of("search_path")))
                .containsOnly(List.of("\"North\", public"));
        assertThat(folder.resolve("out/select-t-2.sql")).content().endsWith(".\nselect b from t;\n");
        assertThat(imported.transactions()).isEqualTo(3);
    }

    @Test
    void aStatementWithAnUnusedParameterSpoilsItsTransaction() throws IOException {
        logged("select a\n\tfrom t");
        logged("begin");
        logged("update t set a = 1");
        logged("delete from t", 7);
        logged("commit");
        assertThat(script(null)).startsWith("select a");
        assertThat(imported.leftOut())
                .singleElement()
                .extracting(LeftOuts.Entry::reason)
                .asString()
                .contains("does not use");
        assertThat(imported.transactions()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            create temp table t (a int)                            | 3
            select a into temp u from t                            | 3
            select pg_try_advisory_lock(1)                         | 3
            declare c cursor with hold for select a from t         | 3
            do 'begin end'                                         | 3
            select a, set_config('app.x', lower(s), false) from t  | 3
            set datestyle = 'German'                               | 3
            select a, set_config('app.x', lower(s), true) from t   | 0
            create temp table u (a int) on commit drop             | 0
            select pg_advisory_xact_lock(1)                        | 0
            """)
    void aChangeToTheSessionThatIsLeftOutTakesTheRestOfTheSessionUntilItIsDiscarded(String change, int leftOut)
            throws IOException {
        logged("select a from t");
        logged("begin");
        logged("update t set a = 1");
        logged(change);
        logged("commit");
        logged("delete from t");
        logged("select a from t");
        logged("discard all");
        logged("select a from t");
        script(null);
        assertThat(imported.transactions()).isEqualTo(5);
        assertThat(imported.covered()).isEqualTo(5 - leftOut);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            set extra_float_digits = 3                                               | select a
            set datestyle to 'ISO'                                                   | select a
            set extra_float_digits = -5                                              | begin; select set_config('extra_float_digits'
            set intervalstyle = sql_standard                                         | begin; select set_config('intervalstyle'
            set default_transaction_isolation = 'read committed'                     | select a
            set session characteristics as transaction isolation level serializable | begin isolation level serializable; select a
            """)
    void onlyASettingThatIsExactlyADriversOwnIsDropped(String setting, String start) throws IOException {
        logged(setting);
        logged("select a from t");
        assertThat(script(null).replace('\n', ' ')).startsWith(start);
    }

    @Test
    void aCallThatGivesUpARoleGoesBackToItsLoginAndNotToTheSuperuser() throws IOException {
        logged("begin");
        logged("set role none");
        logged("delete from t");
        logged("commit");
        script("""
                create table t as select generate_series(1, 10) a; alter table t enable row level security;
                create policy p on t using (a <= 3); create role app; grant usage on schema public to app; grant all on t to app""");
        assertThat(afterEachCall("select count(*) from t")).containsExactly("7");
    }

    @Test
    void aLogThatNamesNoRoleIsNotReplayedPastRowLevelSecurity() {
        logged("delete from t");
        log.replace(0, log.length(), log.toString().replace("app@shop ", ""));
        assertThatThrownBy(() -> script("create table t (a int); alter table t enable row level security"))
                .hasMessageContainingAll("row-level security", "%u");
    }

    private List<String> afterEachCall(String query) throws IOException {
        try (ServerSession session = ServerSession.open(server.database())) {
            return Replay.afterEachCall(imported, folder.resolve("out"), session, query);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            delete from u where id = $1                                     | false | 0
            delete from u where id < $1                                     | false | 10
            delete from u where id = $1 - 1                                 | false | 10
            delete from u where id < (select max(id) from t) and id <> $1   | true  | 10
            """)
    void aKeyIsRenewedOnlyWhereItsValueCannotMatter(String delete, boolean isApart, int leftOut) throws IOException {
        logged("select count(*) from u");
        for (int id = 100; id < 110; id++) {
            logged("begin");
            logged("insert into t (id) values ($1)", id);
            logged("update t set a = 1 where id = $1", id);
            if (isApart) {
                logged("commit");
                logged("begin");
            }
            logged(delete, id);
            logged("commit");
        }
        script("create table t (id numeric(19, 0) primary key, a int);"
                + " create table u as select generate_series(200, 299)::bigint id");
        assertThat(imported.transactions() - imported.covered())
                .as(imported.toString())
                .isEqualTo(leftOut);
        assertThat(afterEachCall("select count(*) || ' ' || (select count(*) from t where a is null) from u"))
                .containsOnly("100 0");
    }

    @Test
    void aKeyIsNotRenewedInOnlySomeOfItsUses() throws IOException {
        logged("select count(*) from t");
        logged("begin");
        logged("insert into t (id) values ($1)", 7);
        logged("update t set a = 1 where id = $1", 7);
        logged("commit");
        script("create table t (id bigint primary key, a int)");
        assertThat(afterEachCall("select count(*) from t where a is null")).containsOnly("0");
        assertThat(imported.covered()).isEqualTo(1);
    }

    @Test
    void aCallThatNamesAMissingRowIsCountedAsLeftOut() throws IOException {
        for (int id = 100; id < 110; id++) {
            logged("insert into u (t_id) values ($1)", id);
        }
        script("create table t (id int primary key); insert into t select generate_series(100, 106);"
                + " create table u (t_id int references t)");
        assertThat(afterEachCall("select count(*) from u")).hasSize(7).containsOnly("1");
        assertThat(imported.covered()).isEqualTo(7);
        assertThat(imported.transactions()).isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource({"primary key, version, 10", "not null, version, 9", "primary key, status, 9"})
    void onlyAnUpdateOfOneRowTakesTheVersionThatWasRead(String constraint, String column, String highest)
            throws IOException {
        for (int id = 100; id < 110; id++) {
            logged("begin");
            logged("select " + column + " from t where id = $1", id);
            logged("update t set " + column + " = $1 where id = $2 and " + column + " = $3", id % 3 + 1, id, id % 3);
            logged("commit");
        }
        script("create table t (id int " + constraint + ", " + column
                + " int); insert into t select generate_series(100, 110), 9");
        assertThat(afterEachCall("select max(" + column + ") from t")).containsOnly(highest);
    }

    @Test
    void aLiteralStaysWhereAVariableWouldChangeThePlan() throws IOException {
        for (int call = 0; call < 6; call++) {
            logged("update t set a = a / " + (call % 2 == 0 ? "2" : "2.5"));
        }
        assertThat(script("create table t (a int); insert into t values (7)")).contains("a / 2;", "a / 2.5;");
    }

    @Test
    void noValueIsAFormulaInTheFileAndEachComesBack() throws IOException {
        List<String> values = List.of("=1+1", "a;@SUM(1)", "-2", "+x %41", " =cmd", "Total");
        values.forEach(value -> logged("select a from t where s = $1", value));
        script(null);
        assertThat(folder.resolve("out/select-t.csv")).content().doesNotContainPattern("[\";] ?[-=@+]");
        assertThat(ValueRows.read(folder.resolve("out/select-t.csv"), List.of("s")))
                .extracting(row -> row.get(0))
                .containsExactlyInAnyOrderElementsOf(values);
    }
}
