package dev.pgduel.logimport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.api.Database;
import dev.pgduel.logimport.traffic.LeftOuts;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.setup.PlainSql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real logs whose replay could do other work than they did. Each transaction must do the log's work, or be left out and counted. */
class ReplayCasesTest {
    private static final Path CASES = Path.of("../../../shared/cases/replay");

    private static PrivateServer server;
    private static int databases;

    @TempDir
    Path folder;

    private Database database;
    private Imported imported;

    @BeforeAll
    static void start() {
        assumeTrue(Files.exists(CASES), "the folder of cases is not beside this checkout");
        server = PrivateServer.start();
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    private static String unzipped(String name) throws IOException {
        try (InputStream text = new GZIPInputStream(Files.newInputStream(CASES.resolve(name + ".gz")))) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    private void importCase(String name, String afterTheDump) throws IOException {
        importCase(name, afterTheDump, log -> log);
    }

    /** An import that covers nothing is refused, so each log gets one harmless query from another session. */
    private void importCase(String name, String afterTheDump, UnaryOperator<String> edit) throws IOException {
        database = server.database().withName("case_" + ++databases);
        try (ServerSession session = ServerSession.open(server.database())) {
            session.execute("create database " + database.name());
        }
        new PlainSql(name, List.of(unzipped(name + ".sql") + afterTheDump)).run(database, true);
        String log = edit.apply(unzipped(name + ".log"));
        String harmless = log.substring(0, log.indexOf("LOG:")).replaceFirst("\\[\\d+]", "[40000]")
                + "LOG:  duration: 0.010 ms  statement: select now()\n";
        imported = Replay.imported(
                Files.writeString(folder.resolve("log"), harmless + log), folder.resolve("out"), database);
    }

    private List<String> afterEachCall(String query) throws IOException {
        try (ServerSession session = ServerSession.open(database)) {
            return Replay.afterEachCall(imported, folder.resolve("out"), session, query);
        }
    }

    private long leftOut(String reason) {
        return imported.leftOut().stream()
                .filter(each -> each.reason().contains(reason))
                .mapToLong(LeftOuts.Entry::transactions)
                .sum();
    }

    @Test
    void aKeyThatBoundsADeleteIsNotRenewed() throws IOException {
        importCase("widen-cte", "");

        assertThat(afterEachCall("select count(*) from outbox")).containsOnly("9950");
        assertThat(leftOut("repeats a unique key")).isEqualTo(10);
    }

    @Test
    void noRepairChangesWhichRowsAreWritten() throws IOException {
        // The session's advisory lock would leave out nearly all of the log. The rows are put back as they were before
        // it.
        importCase(
                "repairs",
                "insert into public.tokens select g, 0 from generate_series(101, 112) g;"
                        + " update public.orders set status = 1 where id <= 6;",
                log -> log.replaceAll("pg_advisory_(un)?lock", "abs"));

        assertThat(afterEachCall("select count(*) from tokens where id between 101 and 112"))
                .filteredOn("11"::equals)
                .hasSize(12);
        assertThat(afterEachCall(
                        "select concat_ws(' ', (select max(status) from orders), (select count(*) from events),"
                                + " (select count(*) from readings where v <> 6), (select count(*) from sessions),"
                                + " (select count(*) from post_tags) - 2 * (select count(*) from posts))"))
                .containsOnly("2 1990 0 12 0");
        assertThat(imported.leftOut())
                .filteredOn(each -> each.transactions() > 0)
                .allMatch(each -> each.transactions() == 12)
                .extracting(each -> each.statement().replaceFirst("\\(.*", ""))
                .containsExactlyInAnyOrder("insert into sessions", "insert into readings", "insert into sweeps");
    }

    @Test
    void nothingThatFollowsATemporaryTableReachesTheRealOne() throws IOException {
        importCase("temp-shadow", "");

        assertThat(afterEachCall("select count(*) from cart")).containsOnly("1000");
        assertThat(leftOut("its session")).isEqualTo(20);
    }

    @Test
    void aDeleteSeesOnlyTheRowsThatItsRoleSaw() throws IOException {
        importCase("rls", "insert into public.drafts select 1 + g % 5, 10 from generate_series(1, 50) g;");

        assertThat(afterEachCall("select count(*) from drafts"))
                .containsExactly("990", "990", "990", "990", "990", "1000");
    }

    @Test
    void theServicesDateStyleAndIsolationAreKept() throws IOException {
        importCase("datestyle", "insert into public.days select date '2026-01-01' + g from generate_series(0, 9) g;");

        assertThat(afterEachCall("select count(*) from days"))
                .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(355, 365)
                        .mapToObj(String::valueOf)
                        .toList());
        assertThat(folder.resolve("out/delete-days.sql")).content().contains("begin isolation level serializable;");
    }

    @Test
    void noCallLeavesALockBehind() throws IOException {
        importCase("advisory", "");

        assertThat(afterEachCall("select count(*) from pg_locks where locktype = 'advisory'"))
                .containsOnly("0");
        assertThat(leftOut("its session")).isEqualTo(80);
    }

    @Test
    void aSearchPathThatTheLogLacksHasARemedy() throws IOException {
        importCase("own-schema", "");

        assertThat(leftOut("ALTER ROLE CURRENT_USER SET search_path = NAME")).isEqualTo(10);
    }

    @Test
    void thatRemedyWorks() throws IOException {
        try {
            importCase("own-schema", "ALTER ROLE CURRENT_USER SET search_path = shop;");

            assertThat(afterEachCall("select 'items'::regclass = 'shop.items'::regclass"))
                    .hasSize(11)
                    .containsOnly("t");
        } finally {
            try (ServerSession session = ServerSession.open(server.database())) {
                session.execute("alter role current_user reset search_path");
            }
        }
    }

    @Test
    void aTimestampThatWasBoundAgainstADateDeletesNoEarlierDay() throws IOException {
        importCase("bound-type", "");

        assertThat(afterEachCall("select count(*) from bookings")).hasSize(31).containsOnly("110");
    }

    @Test
    void ordinaryStatementsAllStayIn() throws IOException {
        importCase("ordinary", "");

        assertThat(imported.covered()).as(imported.toString()).isEqualTo(imported.transactions());
        assertThat(imported.scripts()).hasSizeGreaterThan(14);
    }

    @Test
    void anErrorThatHoldsALoggedValueIsGivenByItsSqlStateAlone() throws IOException {
        importCase("leak-raise", "");

        assertThat(leftOut("SQLSTATE P0002")).isEqualTo(40);
        assertThat(imported.toString()).doesNotContainIgnoringCase("canary");
    }
}
