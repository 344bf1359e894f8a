package dev.pgduel.logimport;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.pgduel.results.store.Json;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Logs generated writes on a real server, imports them, and compares what each script does to the tables with what its original did. */
class SameRowsAsTheLogTest {
    private static final int CALLS = 5;

    private static final String RESET = """
            drop table if exists t, h; create table h (n numeric, s text);
            create table t (id int primary key, n int, s text, at timestamp, a int[], j jsonb);
            insert into t select g, g % 7, 'v' || g % 5, timestamp '2026-01-01' - g * interval '1 day', array[g, 1, 2], '{"k": 1}'
            from generate_series(1, 60) g""";

    private static final String DIGEST =
            "select md5(concat((select string_agg(t::text, '|' order by id) from t), (select string_agg(h::text, '|' order by n, s) from h)))";

    /** I is a whole number, D a decimal, S a string, L a list, and W a date. After a B, the value is bound. */
    private static final List<String> FORMS = List.of(
            "delete from t\nwhere id = I",
            "delete from t -- all?\n  where /* no; */ id = BI\n\n   and n >= 0",
            "update t set s = S\n where id in (L)",
            "update t set s = BS where id not in (L) and n = BI % 7",
            "delete from t where at < timestamp '2026-01-01' - interval 'I' day",
            "delete from t where at < date W",
            "update t set n = n / D * 10 where id > I",
            "update t set n = 1 where n = 0",
            "update t set n = n + 1 where n = BI % 7",
            "update t set n = n - I, s = s || S where id between I and 50",
            "update t set s = cast(s || 'abcdefghij' as varchar(I)) where id < 9",
            "update t set a = a[1:I] where j ? 'k' and id <= I",
            "delete from t where id in (select id from t order by 1 desc limit I)",
            "insert into h values (-D, S), (I, null)",
            "insert into h (n, s) values (BI, BS); update t set s = BS where id = BI");

    private static final List<String> TEXTS = List.of(
            "it's",
            "two\nlines",
            "a;b -- c",
            "back\\slash",
            ":id",
            "$1",
            "=1+1",
            "x\1y",
            "LOG:  statement: x",
            "word ".repeat(300) + "end",
            "z".repeat(2_000),
            "");

    @TempDir
    static Path folder;

    private static PrivateServer server;
    private static ServerSession admin;
    private static final List<String> ORIGINALS = new ArrayList<>();
    private static String log;
    private static String csv;
    private static Path plain;
    private static Imported unproved;

    @BeforeAll
    static void logTheOriginals() throws IOException {
        server = PrivateServer.start(
                PostgresBinaries.find(null),
                Map.of(
                        "logging_collector",
                        "on",
                        "log_destination",
                        "stderr,csvlog",
                        "log_line_prefix",
                        "%m [%p] %u@%d ",
                        "fsync",
                        "off"));
        admin = ServerSession.open(server.database());
        Random random = new Random(33);
        try (ServerSession service =
                ServerSession.open(server.database().withSession("log_min_duration_statement", "0"))) {
            for (int call = 0; call < CALLS * FORMS.size(); call++) {
                admin.execute(RESET);
                String[] statements = FORMS.get(call % FORMS.size()).split("; (?=update)", -1);
                service.execute(statements.length > 1 ? "begin" : "");
                Arrays.stream(statements).forEach(form -> send(form, random, service));
                service.execute(statements.length > 1 ? "commit" : "");
                ORIGINALS.add(admin.query(DIGEST).get(0));
            }
            service.execute("show port");
        }
        admin.execute(RESET);
        await().until(() -> logged("csvlog").contains("execute <unnamed>: show port")
                && logged("stderr").contains("execute <unnamed>: show port"));
        log = logged("stderr");
        csv = logged("csvlog");
        unproved = imported("plain", log);
        plain = folder.resolve("plain");
    }

    private static String logged(String format) {
        return admin.query("select pg_read_file(pg_current_logfile(?))", format).get(0);
    }

    private static void send(String form, Random random, ServerSession service) {
        List<Object> bound = new ArrayList<>();
        String sql = Pattern.compile("\\b(B?)([IDSLW])\\b")
                .matcher(form.replace("?", "??"))
                .replaceAll(found -> {
                    String text = TEXTS.get(random.nextInt(TEXTS.size()));
                    int number = 1 + random.nextInt(40);
                    if (!found.group(1).isEmpty()) {
                        bound.add(found.group(2).equals("I") ? (Object) number : text);
                        return "?";
                    }
                    return Matcher.quoteReplacement(
                            switch (found.group(2)) {
                                case "I" -> "" + number;
                                case "D" -> number + ".0";
                                case "W" -> "'" + LocalDate.of(2026, 1, 1).minusDays(number) + "'";
                                case "L" ->
                                    random.ints(1 + random.nextInt(4), 1, 60)
                                            .mapToObj(String::valueOf)
                                            .collect(joining(", "));
                                default ->
                                    List.of(
                                                    "'" + text.replace("'", "''") + "'",
                                                    "$q$" + text + "$q$",
                                                    "E'" + text.replaceAll("['\\\\]", "\\\\$0") + "'")
                                            .get(random.nextInt(3));
                            });
                });
        service.query(sql, bound.toArray());
    }

    @AfterAll
    static void stop() {
        admin.close();
        server.close();
    }

    private static Imported imported(String name, String text) throws IOException {
        Path file = Files.writeString(folder.resolve(name + ".log"), text);
        return new LogImport(List.of(file), null, folder.resolve(name), new Copy.None(), null, null, 100).run();
    }

    @Test
    void theOriginalsDifferFromEachOther() {
        assertThat(Set.copyOf(ORIGINALS)).hasSizeGreaterThan(ORIGINALS.size() * 3 / 4);
    }

    @Test
    void provedAndRepairedScriptsChangeTheSameRows() throws IOException {
        Imported proved = Replay.imported(folder.resolve("plain.log"), folder.resolve("proved"), server.database());

        assertThat(Replay.afterEachCall(proved, folder.resolve("proved"), admin, DIGEST))
                .containsExactlyInAnyOrderElementsOf(ORIGINALS);
    }

    @Test
    void scriptsThatNoServerProvedChangeTheSameRows() throws IOException {
        assertThat(Replay.afterEachCall(unproved, plain, admin, DIGEST)).containsExactlyInAnyOrderElementsOf(ORIGINALS);
    }

    @ParameterizedTest
    @EnumSource(Wrapped.class)
    void eachWrapperGivesTheSameScripts(Wrapped wrapper) throws IOException {
        assertSameAsPlain(wrapper.name(), wrapper.of(log));
    }

    @Test
    void csvlogAndCloudNativePgGiveTheSameScripts() throws IOException {
        assertSameAsPlain("csv", csv);
        Map<String, Integer> columns = Map.of(
                "log_time",
                0,
                "user_name",
                1,
                "database_name",
                2,
                "session_id",
                5,
                "virtual_transaction_id",
                9,
                "error_severity",
                11,
                "message",
                13,
                "detail",
                14);
        StringBuilder records = new StringBuilder();
        CsvReader.builder().ofCsvRecord(csv).forEach(row -> {
            ObjectNode line = Json.MAPPER.createObjectNode().put("logger", "postgres");
            ObjectNode record = line.putObject("record");
            columns.forEach((name, column) -> record.put(name, row.getField(column)));
            records.append(line).append('\n');
        });
        assertSameAsPlain("cnpg", records.toString());
    }

    private static void assertSameAsPlain(String format, String text) throws IOException {
        assertThat(imported(format, text).transactions()).isEqualTo(ORIGINALS.size());
        Path scenario = folder.resolve(format);
        assertThat(scenario.toFile().list())
                .containsExactlyInAnyOrder(plain.toFile().list());
        for (String name : plain.toFile().list()) {
            assertThat(scenario.resolve(name)).hasSameTextualContentAs(plain.resolve(name));
        }
    }
}
