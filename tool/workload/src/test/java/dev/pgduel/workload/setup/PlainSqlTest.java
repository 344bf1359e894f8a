package dev.pgduel.workload.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlainSqlTest {
    private static PrivateServer server;
    private static int databases;

    @TempDir
    Path folder;

    private Database database;

    @BeforeAll
    static void start() {
        server = PrivateServer.start(PostgresBinaries.find(null), Map.of("fsync", "off"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void useAFreshDatabase() {
        String name = "d" + databases++;
        try (ServerSession session = ServerSession.open(server.database())) {
            session.execute("alter role all reset all");
            session.execute("create database " + name);
        }
        database = server.database().withName(name);
    }

    private List<String> query(String sql) {
        try (ServerSession session = ServerSession.open(database)) {
            return session.query(sql);
        }
    }

    private void load(Path file) {
        new PlainSql("--setup", List.of("@" + file)).run(database, true);
    }

    private void load(String text, java.nio.charset.Charset charset) throws IOException {
        load(Files.writeString(folder.resolve("dump.sql"), text, charset));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "CRLF"})
    void aDumpIsLoadedWithItsDataItsFunctionsAndItsOwners(String form) throws IOException {
        load(
                """
        \uFEFF\\restrict abc
        create table dumped (n int, note text); /* a /* nested; */ comment */
        alter table dumped owner to "absent role";
        create function twice(n int) returns int language sql as $f$ select 2 * $1; $f$;
        insert into dumped values (3, E'\\';' || '--'';');
        COPY public.dumped (n, note) FROM stdin;
        1\tUnder Options, set the password 'hunter2'; caf\uFFFD
        2\t\\N
        \\.
        \\unrestrict abc
        """.replace("\n", form.equals("CRLF") ? "\r\n" : "\n"),
                form.equals("UTF-16") ? StandardCharsets.UTF_16LE : UTF_8);

        assertThat(query("select concat(twice(n), note) from dumped order by n"))
                .containsExactly("2Under Options, set the password 'hunter2'; caf\uFFFD", "4", "6';--';");
        assertThat(query("select attname from pg_stats where tablename = 'dumped'"))
                .containsExactlyInAnyOrder("n", "note");
    }

    @Test
    void copyDataThatFillsManyBuffersArrivesWhole() throws IOException {
        String rows = IntStream.range(0, 60_000)
                .mapToObj(i -> i % 2 == 0 ? "\\N\n" : "\\\\." + i + "\n")
                .collect(joining());
        load(
                "create table t (v text); copy t from stdin;\n" + rows
                        + "\\.\ncreate function f() returns int begin atomic select case when true then 1 end; end;",
                UTF_8);

        assertThat(query("select count(*) || ' ' || count(distinct v) || ' ' || f() from t"))
                .containsExactly("60000 30000 1");
    }

    @Test
    void aDeclaredEncodingAndACarriageReturnAreKept() throws IOException {
        load(
                "SET client_encoding = 'LATIN1';\ncreate table t (v text);\ninsert into t values ('Zorb\u00e9'), ('a\r\nb');\ncopy t from stdin;\n\u00fc\n\\.\n",
                ISO_8859_1);

        assertThat(query("table t")).containsExactly("Zorb\u00e9", "a\r\nb", "\u00fc");
    }

    @Test
    void aScriptsOwnDatabaseIsTheOneThatIsFilled() throws IOException {
        load("""
        drop database if exists library;
        create database library locale 'xx_XX';
        create user librarian password 'hunter2';
        grant all on database library to librarian;
        alter database library set search_path to lib;
        \\c library;
        create schema lib;
        create table book as select 1 id;
        create subscription s connection 'host=127.0.0.1 port=1 password=x' publication p with (connect = false, slot_name = none);
        alter subscription s owner to librarian;
        """, UTF_8);

        assertThat(query("select id from lib.book union all table book")).containsExactly("1", "1");
    }

    @Test
    void migrationsRunInTheOrderOfTheirVersionsAndAreNeverUndone() throws IOException {
        Map<String, String> files = Map.of(
                "V1__book.sql",
                "create table t as select '1' v",
                "V1_1__a.sql",
                "update t set v = v || ' 1.1';\n-- +goose Down\ndrop table t;",
                "later/V2__b.sql",
                "update t set v = v || ' 2'",
                "V10__c.sql",
                "update t set v = v || ' 10'",
                "R__view.sql",
                "update t set v = v || ' R'",
                "U10__c.sql",
                "drop table t",
                "11_d.down.sql",
                "drop table t");
        Files.createDirectory(folder.resolve("later"));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
        new PlainSql("--setup", List.of("@" + folder, "update t set v = v || ' text'")).run(database, true);

        assertThat(query("table t")).containsExactly("1 1.1 2 10 R text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Fc", "-Fd", "-Ft", "-Z6", "--clean", "--create", "--schema=public", "--inserts"})
    void everyFormOfPgDumpGivesItsRows(String option) throws IOException {
        Path program = Programs.onPath("pg_dump").orElse(server.binaries().program("pg_dump"));
        assumeTrue(Files.isExecutable(program), "pg_dump is not installed");
        load(
                "create table t (id serial primary key, v text); create index on t (v); create view w as table t; insert into t (v) values ('a\tb'), (null)",
                UTF_8);
        ProcessBuilder dump = new ProcessBuilder(
                program.toString(),
                option,
                "-f",
                folder.resolve("out").toString(),
                "-h",
                "127.0.0.1",
                "-p",
                "" + database.port(),
                "-U",
                database.user(),
                database.name());
        dump.environment().put("PGPASSWORD", database.password().reveal());
        Programs.run(dump, "", Duration.ofMinutes(1)).orThrow("pg_dump failed");
        useAFreshDatabase();
        load(folder.resolve("out"));

        assertThat(query("select v from w order by id")).containsExactly("a\tb", "null");
    }

    @Test
    void aLanguagesLocaleOrUtf8FoldsCaseWhereTheMachineHasOne() {
        boolean hasOne = Programs.run(List.of("locale", "-a")).output().matches("(?is).*\\.utf-?8.*");

        assertThat(query("select lower('\u00c9')")).containsExactly(hasOne ? "\u00e9" : "\u00c9");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "-- Dumped from database version 99.1~select unknown();|line 2|--pg-version 99",
                "select made_up_in_a_later_release();|line 1|give --pg-version if",
                "select 1;~select '\u00e9';|line 2|Save the file as UTF-8",
                "create table t (v text);~copy t from stdin;~a~|line 2|cut short",
                "\\c a~\\c b|line 2|a second database",
                "alter role pgduel password 'hunter2' 'hunter2';|line 1|SQLSTATE 42601",
                "\\! id|line 1|a command of psql",
                "~begin; select 1;|line 2|never committed"
            })
    void aMistakeGetsItsLineAndATrueReason(String text, String line, String reason) {
        assertThatThrownBy(() -> load(text.replace('~', '\n'), ISO_8859_1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(line, reason)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void nothingRunsOnAUsersServerIfTheScriptWouldChangeDatabases() {
        assertThatThrownBy(() ->
                        new PlainSql("--setup", List.of("create table t ();\n\\connect other\n")).run(database, false))
                .hasMessageContaining("another database");
        assertThat(query("select count(to_regclass('t'))")).containsExactly("0");
    }
}
