package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.results.store.Json;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogImportIT {
    private static final List<String> ODD_VALUES = List.of(
            "it's",
            "a\"b,c",
            "back\\slash",
            "two\nlines",
            " padded ",
            "",
            "NULL",
            ":id",
            "x', $2 = 'y",
            "=1+1",
            "\\! rm",
            "Zoë ✓");

    @TempDir
    Path folder;

    private final List<Entry> entries = new ArrayList<>();
    private int imports;

    private record Entry(int pid, String message, String detail) {}

    private void logged(int pid, String sql, String... values) {
        entries.add(new Entry(
                pid,
                "duration: 0.050 ms  " + (values.length == 0 ? "statement: " : "execute S_1: ") + sql,
                values.length == 0
                        ? ""
                        : IntStream.range(0, values.length)
                                .mapToObj(i -> "$" + (i + 1) + " = '" + values[i].replace("'", "''") + "'")
                                .collect(Collectors.joining(", ", "parameters: ", ""))));
    }

    /** Two sessions that interleave: 30 orders with one to three lines, and 90 look-ups, two thirds of them of one item. */
    private void shop() {
        logged(11, "SET application_name = 'shop'");
        for (int i = 0; i < 30; i++) {
            logged(11, "BEGIN");
            logged(11, "insert into orders (id, note) values ($1, $2)", "" + i, ODD_VALUES.get(i % ODD_VALUES.size()));
            logged(12, "select name from items where id = 7");
            for (int line = 0; line <= i % 3; line++) {
                logged(11, "insert into lines (order_id, item) values ($1, $2)", "" + i, "" + (100 + line + i));
            }
            logged(12, "select name from items where id = 7");
            logged(11, "COMMIT");
            logged(12, "select name from items where id = " + (100 + i));
        }
    }

    private String text(BiFunction<String, Entry, String> line) {
        return IntStream.range(0, entries.size())
                .mapToObj(i -> line.apply(
                        String.format(Locale.ROOT, "2026-01-05 10:00:%02d.%03d UTC", i / 100, i % 100 * 10),
                        entries.get(i)))
                .collect(Collectors.joining());
    }

    private String stderr(String prefix) {
        return text((time, entry) -> {
            String start = prefix.replace("%m", time)
                    .replace("%p", "" + entry.pid)
                    .replace("%c", "695b8b20." + Integer.toHexString(entry.pid))
                    .replace("%u", "app")
                    .replace("%d", "shop");
            return start + "LOG:  " + entry.message + "\n"
                    + (entry.detail.isEmpty() ? "" : start + "DETAIL:  " + entry.detail.replace("\n", "\n\t") + "\n");
        });
    }

    private InProcess imported(int status, String log, String... more) throws IOException {
        Files.writeString(folder.resolve("log"), log);
        return InProcess.run(folder, status, "import ./log --out ./" + ++imports, more);
    }

    private Map<String, String> written() throws IOException {
        Map<String, String> files = new TreeMap<>();
        for (File file : FileUtils.listFiles(folder.resolve("" + imports).toFile(), null, false)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.toPath())))
                    .isEqualTo("rw-------");
            files.put(file.getName(), Files.readString(file.toPath()));
        }
        return files;
    }

    @Test
    void interleavedSessionsBecomeOneScriptForEachKindWithTheirWeightsRateAndSkew() throws IOException {
        shop();

        JsonNode found = imported(0, stderr("%m [%p] "), "--format", "json").json();

        assertThat(found.get("transactions").asInt()).isEqualTo(120);
        assertThat(found.get("covered").asInt()).isEqualTo(120);
        // The 241 entries are 10 ms apart, and the first transaction is the fourth of them.
        assertThat(found.get("perSecond").asDouble()).isEqualTo(Math.round(1200 / 2.37) / 10.0);
        assertThat(written().get("scenario.yaml"))
                .contains("imported: true\n", "rate: 51", "select-items.sql@90", "insert-orders.sql@30")
                .doesNotContain("allow-writes");
        assertThat(written().get("select-items.csv").lines().filter(line -> line.matches("\"?7\"?")))
                .hasSize(60);
        assertThat(written().get("insert-orders.sql"))
                .contains("\\if :lines_count >= 3")
                .doesNotContain("application_name");
    }

    @Test
    void everyFormatPrefixAndWayOfSavingGivesTheSameScenario() throws IOException {
        shop();
        String plain = stderr("%m [%p] ");
        imported(0, plain);
        Map<String, String> expected = written();

        for (String log : List.of(
                "\uFEFF" + plain.replace("\n", "\r\n"),
                stderr("%m:10.0.0.5(40112):%u@%d:[%p]:"),
                stderr("user=%u,db=%d %m %c "),
                text((time, entry) -> time + ",\"app\",\"shop\"," + entry.pid + ",\"[local]\",695b8b20." + entry.pid
                        + ",1,\"SELECT\"," + time + ",3/1,0,LOG,00000,\"" + entry.message + "\",\""
                        + entry.detail.replace("\"", "\"\"") + "\",,,,,,,,\"\"\n"),
                text((time, entry) -> Json.MAPPER
                                .createObjectNode()
                                .put("timestamp", time)
                                .put("session_id", "695b8b20." + entry.pid)
                                .put("error_severity", "LOG")
                                .put("message", entry.message)
                                .put("detail", entry.detail)
                        + "\n"),
                plain.replace("duration: 0.050 ms  ", ""))) {
            imported(0, log);
            assertThat(written()).as(log.substring(0, 100)).isEqualTo(expected);
        }
        try (OutputStream zipped = new GZIPOutputStream(Files.newOutputStream(folder.resolve("log.gz")))) {
            zipped.write(plain.getBytes(UTF_8));
        }
        InProcess.run(folder, 0, "import ./log.gz --out ./" + ++imports);
        assertThat(written()).isEqualTo(expected);
    }

    @Test
    @Tag("slow")
    void repairedWritesRunForEverAndLeaveTheLogsOwnValues() throws Exception {
        shop();
        Files.writeString(folder.resolve("dump.sql"), """
                create table items (id int primary key, name text);
                create table orders (id bigint primary key, note text);
                create table lines (order_id bigint references orders, item int);
                insert into orders select generate_series(0, 29), 'old';""");
        assertThat(imported(0, stderr("%m [%p] "), "--setup", "@" + folder.resolve("dump.sql"))
                        .out())
                .contains("covers 100");
        // The private server ends with the run, so its last act is to write its rows to a file.
        Path rows = folder.resolve("rows.json");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        Files.setPosixFilePermissions(Files.createFile(rows), PosixFilePermissions.fromString("rw-rw-rw-"));
        Files.writeString(folder.resolve("teardown.sql"), """
                copy (select encode(convert_to(json_agg(o)::text, 'UTF8'), 'hex') from (
                    select note, (select count(*) from lines where order_id = id) as lines
                    from orders where id > 29 limit 1000) o) to '%s';""".formatted(rows));

        JsonNode run = InProcess.run(
                        folder,
                        0,
                        "jmh --scenario ./1 --quick --rate 1000 --turn 3s --contender pgjdbc --format json --teardown @./teardown.sql")
                .json();

        // A busy machine may drop calls from the backlog, but none that was sent may fail.
        assertThat(run.at("/cells/0/operations").findValuesAsText("errors")).containsOnly("0");
        JsonNode made = Json.MAPPER.readTree(
                HexFormat.of().parseHex(Files.readString(rows).strip()));
        assertThat(made.findValuesAsText("note")).hasSameElementsAs(ODD_VALUES);
        assertThat(made.findValuesAsText("lines")).containsOnly("1", "2", "3");
    }

    @Test
    void aLoopThatSometimesHasNoTurnsIsStillOneScript() throws IOException {
        for (int i = 0; i < 40; i++) {
            logged(11, "BEGIN");
            logged(11, "select id from orders where customer = $1", "" + i);
            for (int child = 0; child < i % 4; child++) {
                logged(11, "select * from lines where order_id = $1", "" + (100 * child + i + 1000));
            }
            logged(11, "COMMIT");
        }

        imported(0, stderr("%m [%p] "));

        assertThat(written()).containsOnlyKeys(".gitignore", "scenario.yaml", "select-orders.sql", "select-orders.csv");
        assertThat(written().get("select-orders.sql")).contains("\\if :lines_count >= 1");
        assertThat(written().get("select-orders.csv").lines().filter(line -> line.startsWith("0,")))
                .hasSize(10);
    }

    @Test
    void aTransactionThatTheLogCutsOffIsLeftOutWithItsReason() throws IOException {
        logged(11, "delete from lines where order_id = 1");
        logged(11, "COMMIT");
        shop();
        logged(11, "BEGIN");
        logged(11, "update items set name = 'a' where id = 1");

        assertThat(imported(0, stderr("%m [%p] ")).out())
                .contains("covers 98.3% of the log's 122 transactions")
                .containsSubsequence(
                        "delete from lines", "starts or ends inside it", "update items", "starts or ends inside it");
    }

    @Test
    void noPasswordIsPrinted() throws IOException {
        shop();
        logged(12, "alter role app password 'hunter2'");
        logged(12, "create user ann with encrypted password $$hunter2$$");
        logged(12, "update users set password_hash = $1 where id = $2", "hunter2", "1");
        logged(12, "select id from users where hash = crypt('hunter2', hash)");
        logged(12, "insert into links (url) values ($1)", "postgres://app:hunter2@db/shop");

        assertThat(imported(0, stderr("%m [%p] ")).out())
                .contains("update-users", "alter role")
                .doesNotContain("hunter2");
    }

    @Test
    void aLogThatLacksSomethingNamesTheSettingAndWritesNothing() throws IOException {
        for (int i = 0; i < 20; i++) {
            logged(11, "BEGIN");
            logged(11, "select * from users where name = $1", "name" + i);
            logged(11, "COMMIT");
        }
        String log = stderr("%m [%p] ");
        Map<String, String> settings = Map.of(
                log.replace("0.050 ms", "250.1 ms"),
                "only slow statements.*log_min_duration_statement = 0",
                log.replaceAll("(?m)^.*BEGIN\n", ""),
                "only a sample.*log_statement_sample_rate",
                log.replaceAll("(?m)^.*DETAIL.*\n", ""),
                "lacks its parameters: set log_parameter_max_length",
                log.replaceAll("'name\\d+'", "'nam...'"),
                "short: set log_parameter_max_length",
                stderr("%m "),
                "Add %p to log_line_prefix",
                "userid,query,calls\n10,select $1,5\n",
                "pg_stat_statements.*log_min_duration_statement");

        for (Map.Entry<String, String> each : settings.entrySet()) {
            assertThat(imported(2, each.getKey()).err()).containsPattern(each.getValue());
            assertThat(folder.resolve("" + imports)).doesNotExist();
        }
        imported(0, log);
        assertThat(InProcess.run(folder, 2, "report ./log").err()).contains("pgduel import");
        assertThat(InProcess.run(folder, 2, "import ./log --out ./" + imports).err())
                .contains("overwrites nothing");
    }

    @ParameterizedTest
    @CsvSource({
        "pgbadger-multiline.log, 0",
        "pgreplay-csvlog.csv, 0",
        "pgreplay-stderr.log, 0",
        "pgbadger-pgbench.log, 2"
    })
    void aPublicLogGivesScriptsUnlessItIsASample(String name, int status) throws IOException {
        Path log = Path.of("../../../shared/samples/pglog", name);
        assumeTrue(Files.exists(log), "the sample log is not beside this checkout");

        InProcess run = InProcess.run(folder, status, "import " + log + " --format json --out ./" + imports);

        if (status == 0) {
            assertThat(run.json().get("scripts").findValuesAsText("name"))
                    .isNotEmpty()
                    .allSatisfy(script -> assertThat(written()).containsKey(script + ".sql"));
        } else {
            assertThat(run.err()).contains("only a sample");
        }
    }
}
