package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Database;
import dev.pgduel.testbed.ServerSession;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeSet;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs that an import once misread or turned into harm. */
class ImportCasesIT {
    private static final Path CASES = Path.of("../../../shared/cases");

    @TempDir
    Path folder;

    private Database database;

    @BeforeEach
    void requireTheCases() {
        assumeTrue(Files.exists(CASES), "the folder of cases is not beside this checkout");
    }

    /** The options for a new database with these tables. */
    private String copy(String tables) throws IOException {
        database = SharedServer.newDatabase();
        try (ServerSession session = ServerSession.open(database)) {
            session.execute(tables);
        }
        return " --db " + InProcess.url(database);
    }

    private String dump(String tables) throws IOException {
        return " --setup @" + Files.writeString(folder.resolve("dump.sql"), tables);
    }

    /** Without roles and row-level security, since these logs do not all say who was logged in. */
    private static String read(String tables) throws IOException {
        return Files.readString(CASES.resolve(tables))
                .replaceAll("create role app.*|alter table \\w+ enable row level security;", "");
    }

    private JsonNode imported(String log, String options) throws IOException {
        return InProcess.run(folder, 0, "import " + CASES.resolve(log) + " --format json --out ./out" + options)
                .json();
    }

    private String scripts() throws IOException {
        StringBuilder all = new StringBuilder();
        for (File file : new TreeSet<>(
                FileUtils.listFiles(folder.resolve("out").toFile(), new String[] {"sql", "yaml"}, false))) {
            all.append(Files.readString(file.toPath()));
        }
        return all.toString();
    }

    private long number(String sql) {
        try (ServerSession session = ServerSession.open(database)) {
            return session.number(sql);
        }
    }

    private InProcess explain(int status, String options) throws IOException {
        return InProcess.run(folder, status, "explain --scenario ./out --contender pgjdbc --out ./run" + options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            harm/syslog.log                      | shop.sql | 50   | 1 | 5   | where id = :item_id
            reading/syslog.log                   |          | 100  | 1 | 10  | where id = :item_id
            reading/cnpg.log                     |          | 100  | 1 | 10  | where id = :item_id
            reading/cloudsql.log                 |          | 100  | 1 | 10  | where id = :item_id
            reading/journal.log                  |          | 80   | 2 | 97  | from t where id = :t_id
            reading/application-in-prefix.log.gz |          | 801  | 1 | 412 | commit;
            reading/xid-in-prefix.log.gz         |          | 738  | 1 | 389 | commit;
            reading/start-in-prefix.log.gz       |          | 400  | 1 | 208 | commit;
            reading/all-slow.log.gz              |          | 2848 | 1 | 968 | pg_sleep(0.004)
            reading/ends-in-dots.log             |          | 2    | 1 | 1   | values (:kind)
            reading/savepoints.log.gz            |          | 500  | 1 | 621 | release savepoint s1;
            reading/long-inserts.log.gz          |          | 100  | 1 | 1010| insert into t(a,b)
            reading/pg-named-table.log           |          | 44   | 2 | 95  | from pg_search_documents
            reading/tenant-setting.log           |          | 30   | 1 | 83  | set_config('app.tenant', :app_tenant, true)
            reading/search-path.log              | shop.sql | 50   | 1 | 10  | set_config('search_path', :search_path, true)
            reading/callable.log                 | shop.sql | 50   | 1 | 10  | price_of(:value) as result
            reading/bound-types.log.gz | reading/bound-types.sql | 1400 | 14 | 1064 | ::text::interval
            timing/held-open.log                 |          | 100  | 1 | 10  | \\sleep 80 ms
            timing/bursts.log.gz                 |          | 3605 | 1 | 943 | from product
            timing/quiet-then-busy.log           |          | 101  | 2 | 10  | from audit
            timing/autocommit-batch.csv.gz       |          | 60   | 2 | 20  | \\startpipeline
            timing/paged-fetch.log               | shop.sql | 20   | 1 | 11  | the paging is left out
            """)
    @Tag("slow")
    void anOrdinaryLogIsCoveredWholeAtItsBusiestRate(
            String log, String tables, int transactions, int scripts, int rate, String part) throws IOException {
        // Only a log that writes needs a private server, which takes a while to start.
        boolean writes = log.matches("harm/.*|.*bound-types.*");
        JsonNode found = imported(log, tables == null ? "" : writes ? dump(read(tables)) : copy(read(tables)));

        assertThat(found.get("covered").asInt())
                .isEqualTo(found.get("transactions").asInt())
                .isEqualTo(transactions);
        assertThat(found.get("scripts")).hasSize(scripts);
        assertThat(scripts()).contains(part, "rate: " + rate + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reading/two-databases.log | cannot tell databases apart.*%u@%d
            reading/cut-off.log.gz    | cut-off.log.gz is cut off
            timing/nested.log         | needs at least, and never a pool to deploy
            """)
    void whatALogCannotShowIsSaid(String log, String note) throws IOException {
        assertThat(imported(log, "").get("notes").toString()).containsPattern(note);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            harm/filtered.log    | a parameter that it does not use
            harm/only-writes.log | log_statement = mod.*log_min_duration_statement = 0
            """)
    void aLogThatLacksSomethingIsRefusedForThatReason(String log, String reason) throws IOException {
        assertThat(InProcess.run(folder, 2, "import " + CASES.resolve(log) + " --out ./out")
                        .err())
                .containsPattern(reason);
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            compose       | select count(*) from cart
            interval      | select count(*) from events
            status-flag   | select sum(status) + (select last_value from jobs_id_seq) from jobs
            sequence      | select last_value + (select last_value from audit_id_seq) from t_id_seq
            large-objects | select count(*) from pg_largeobject where data = 'contract'
            notify        | select count(*) from jobs
            """)
    void anImportWithDbLeavesOutTheWritesAndChangesNothing(String name, String count) throws IOException {
        String options = copy(read("harm/" + name + ".sql"));
        long before = number(count);
        InProcess run = InProcess.run(
                folder,
                name.equals("status-flag") ? 2 : 0,
                "import " + CASES.resolve("harm/" + name + ".log") + " --out ./out --format json" + options);

        assertThat(run.toString()).contains("only reads", "--setup @dump.sql");
        assertThat(number(count)).isEqualTo(before);
    }

    @Test
    void aTriggerOnAPartitionThatCommitsElsewhereNeverFires() throws IOException {
        String options = copy("create extension dblink; create table sent (id int);"
                + " create table t (id int) partition by range (id); create table part partition of t default;"
                + " create function add(i int) returns void language sql as 'insert into t values (i)'");
        String self = "host=" + database.host() + " port=" + database.port() + " dbname=" + database.name() + " user="
                + database.user() + " password=" + database.password().reveal();
        try (ServerSession session = ServerSession.open(database)) {
            session.execute("create function send() returns trigger language plpgsql as $$ begin perform dblink_exec('"
                    + self + "', 'insert into sent values (1)'); return new; end $$;"
                    + " create trigger send after insert on part for each row execute function send()");
        }
        String start = "2026-01-05 10:00:00.000 UTC [71] app@shop LOG:  duration: 0.050 ms  statement: ";
        Files.writeString(
                folder.resolve("log"),
                start + "select count(*) from t\n" + start + "insert into t values (1)\n" + start + "select add(2)\n");

        assertThat(InProcess.run(folder, 2, "import ./log --out ./out --allow-writes" + options)
                        .err())
                .contains("--setup @dump.sql");
        JsonNode found = InProcess.run(folder, 0, "import ./log --out ./out --format json" + options)
                .json();

        assertThat(number("select count(*) from sent")).isZero();
        assertThat(found.get("covered").asInt()).isEqualTo(1);
        assertThat(found.get("leftOut").findValuesAsText("reason"))
                .hasSize(2)
                .allMatch(reason -> reason.contains("--setup @dump.sql"));
        assertThat(scripts()).contains("imported: true\n").doesNotContainIgnoringCase("writes");
        explain(0, options);
    }

    @Test
    @Tag("slow")
    void noLoggedValueAndNoRowOfTheDumpReachesARunOrAMessage() throws IOException {
        Files.writeString(
                folder.resolve("dump.sql"),
                Files.readString(CASES.resolve("harm/secrets.sql"))
                        + "COPY cards (holder) FROM stdin;\nDUMP-pw\n\\.\n");
        InProcess imported = InProcess.run(
                folder, 0, "import " + CASES.resolve("harm/secrets.log") + " --setup @./dump.sql --out ./out");
        InProcess run =
                InProcess.run(folder, 0, "jmh --scenario ./out --quick --contender pgjdbc --details --out ./run");

        assertThat(imported.toString() + run).doesNotContain("-pw");
        assertThat(FileUtils.listFiles(folder.resolve("run").toFile(), null, true))
                .allSatisfy(file -> assertThat(file).content().doesNotContain("-pw"));
        assertThat(folder.resolve("run/manifest.json"))
                .content()
                .contains(
                        "its SQL in dump.sql",
                        DigestUtils.sha256Hex(Files.readAllBytes(folder.resolve("out/select-login.csv"))));
        assertThat(scripts()).contains("ONCE-pw");
        assertThat(folder.resolve("out/.gitignore")).content().endsWith("\n*\n");
        InProcess.run(folder, 0, "explain --scenario ./run --contender pgjdbc");
    }
}
