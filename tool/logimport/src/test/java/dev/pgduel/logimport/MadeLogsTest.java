package dev.pgduel.logimport;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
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
        Copy copy = new Copy.None();
        if (tables != null) {
            try (ServerSession session = ServerSession.open(server.database())) {
                session.execute("drop schema public cascade; create schema public; " + tables);
            }
            copy = new Copy.Existing(server.database(), true);
        }
        imported = new LogImport(
                        List.of(Files.writeString(folder.resolve("log"), log)),
                        null,
                        folder.resolve("out"),
                        copy,
                        null,
                        null,
                        100)
                .run();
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

    @Test
    void aNewKeyNeverWidensAnotherWrite() throws IOException {
        for (int id = 100; id < 110; id++) {
            logged("begin");
            logged("insert into t (id) values ($1)", id);
            logged("update t set a = 1 where id = $1", id);
            logged("delete from u where id < $1", id);
            logged("commit");
        }
        assertThat(script("create table t (id numeric(19, 0) primary key, a int); create table u (id int primary key)"))
                .contains("values (:new_t_id)", "where id = :new_t_id", "where id < :t_id");
    }

    @ParameterizedTest
    @CsvSource({"primary key, :read_t_v", "not null, :v_2"})
    void onlyAnUpdateOfOneRowTakesTheVersionThatWasRead(String constraint, String version) throws IOException {
        for (int id = 100; id < 110; id++) {
            logged("begin");
            logged("select v from t where id = $1", id);
            logged("update t set v = $1 where id = $2 and v = $3", id % 3 + 1, id, id % 3);
            logged("commit");
        }
        assertThat(script("create table t (id int " + constraint
                        + ", v int); insert into t select generate_series(100, 110), 9"))
                .contains("where id = :t_id and v = " + version + ";");
    }

    @Test
    void aLiteralStaysWhereAVariableWouldChangeThePlan() throws IOException {
        for (int call = 0; call < 6; call++) {
            logged("update t set a = a / " + (call % 2 == 0 ? "2" : "2.5"));
        }
        assertThat(script("create table t (a int); insert into t values (7)")).contains("a / 2;", "a / 2.5;");
    }

    @Test
    void aSequenceThatHiddenCodeRewindsIsPutBack() throws IOException {
        logged("select a from t");
        logged("select a from t");
        logged("select run()");
        script("""
                create table t (a text); insert into t values ('select setval(''s'', 1)'); create sequence s; select setval('s', 1000);
                create function run() returns void language plpgsql as 'begin execute (select a from t); end'""");
        assertThat(imported.leftOut().get(0).reason()).isEqualTo("it moves the sequence public.s backwards");
        try (ServerSession session = ServerSession.open(server.database())) {
            assertThat(session.number("select nextval('s')")).isEqualTo(1_001);
        }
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
