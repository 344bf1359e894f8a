package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code pgduel app} counts of each request, and what follows from the counts. */
class CensusIT extends ServiceFixture {
    @Test
    @Tag("slow")
    void eightyRequestsASecondThatEachHoldAConnectionFor200MillisecondsNeed16() throws Exception {
        Pgduel run = app(0, "### cover\nGET /idle", "--contender plain.jar --quick --rate 80 --pool 25 --out run");

        assertThat(oneLine(run.out())).containsPattern("that wait alone keeps 1[4-8] connections busy");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"pgjdbc", "r2dbc", "vertx"})
    void theCountsAreThoseOfPgStatStatementsThoughABackgroundJobRuns(String driver) throws Exception {
        pack(DriverService.class, driver);
        try (PrivateServer server = PrivateServer.start(
                        PostgresBinaries.find(null), Map.of("shared_preload_libraries", "pg_stat_statements"));
                ServerSession session = ServerSession.open(server.database())) {
            session.execute("""
                    create table shelf as select generate_series(1, 5) n; create table loan (n int);
                    create table job as select 0 n; create extension pg_stat_statements;
                    select pg_stat_statements_reset()""");
            variables.put("PGPASSWORD", server.database().password().reveal());

            app(
                    0,
                    "GET /shelves\n###\nPOST /loans",
                    "--contender plain.jar,library=" + driver + " --quick --rate 10 --allow-writes --out run --db",
                    server.database().url());

            String ofServer =
                    "select sum(%s)::bigint from pg_stat_statements where query ~ '^(select|insert|update).* %s'";
            JsonNode shelves = summary().at("/requests/0");
            long lists = Files.size(folder.resolve("shelves"));
            assertThat(lists * shelves.get("statements").asLong())
                    .isEqualTo(session.number(ofServer.formatted("calls", "shelf")));
            assertThat(lists * shelves.get("rows").asLong())
                    .isEqualTo(session.number(ofServer.formatted("rows", "shelf")));
            JsonNode loans = summary().at("/requests/1");
            long lent = Files.size(folder.resolve("loans"));
            assertThat(lent * loans.get("statements").asLong())
                    .isEqualTo(session.number(ofServer.formatted("calls", "loan")));
            assertThat(lent * loans.get("rowsWritten").asLong())
                    .isEqualTo(session.number(ofServer.formatted("rows", "loan")));
            assertThat(session.number("table job"))
                    .as("the background job's runs")
                    .isGreaterThan(50);
            assertThat(shelves.at("/repeated/times").asLong()).isEqualTo(5);
            assertThat(shelves.at("/repeated/sql").asText()).isEqualTo("select ? from shelf where n <= ?");
        }
    }

    @Test
    void oneMoreStatementFailsAGateWithNoRoundAndACopyPasses() throws Exception {
        Pgduel run = app(
                1,
                "### list\nGET /list",
                "--contender old=plain.jar --contender copy=plain.jar --contender new=plain.jar,statements=2 --gate statements:0%,cpu:5% --out run");

        assertThat(oneLine(run.out())).contains("In new, list has 2 statements against 1");
        assertThat(summary().get("requests").findValuesAsText("rows")).containsExactly("3", "3", "6");
        assertThat(summary()
                        .at("/gate/checks")
                        .valueStream()
                        .filter(check -> check.get("metric").asText().equals("statements")))
                .extracting(check -> check.get("contender").asText() + " "
                        + check.get("outcome").asText())
                .containsExactly("copy passed", "new failed");
        assertThat(summary().get("cells")).isEmpty();
    }

    @Test
    @Tag("slow")
    void aStatementThatFailsCountsAndOneThatAJobAlsoRunsCannotPassAGate() throws Exception {
        Pgduel run = app(
                1,
                "### list\nGET /list",
                "--contender old=plain.jar --contender failing=plain.jar,failures=2 --contender polling=plain.jar,statements=5,polls=true --gate statements:0%,roundTrips:0% --out run");

        assertThat(oneLine(run.out()))
                .contains(
                        "In failing, list has 3 statements against 1",
                        "In failing, list has 3 round trips against 1",
                        "Cannot judge polling, because a background job runs statements that may also be those of list");
        assertThat(summary().at("/requests/2/doubtful").asInt()).isEqualTo(5);
    }

    @Test
    @Tag("slow")
    void sizingStartsWithAPoolOnWhichEveryRequestGetsAReply() throws Exception {
        app(0, "GET /two", "--contender plain.jar --quick --rate 20 --p99 100ms --out run");

        assertThat(summary().get("cells").findValuesAsText("pool")).containsOnly("2");
    }

    @Test
    @Tag("slow")
    void aShortListOrAFormThatWritesNothingGetsNoVerdict() throws Exception {
        Pgduel run = app(
                2,
                "### list\nGET /list\n### page\nGET /page\n### form\nPOST /form",
                "--contender full=plain.jar --contender empty=plain.jar,rows=3 --contender strict=plain.jar,rejects=true --gate statements:0% --out run --setup",
                "create table note (n int)");

        assertThat(oneLine(run.out()))
                .as(run.err())
                .contains(
                        "For page, empty replies with 300 bytes where full sends 50,000",
                        "For form, strict writes 0 rows where full writes 1");
        assertThat(summary().at("/gate/checks").findValuesAsText("outcome")).containsOnly("undecided");
    }

    @Test
    @Tag("slow")
    void aSlowerStartFailsItsGate() throws Exception {
        Pgduel run = app(
                1,
                "GET /list",
                "--contender old=plain.jar --contender new=plain.jar,dawdles=4000 --gate start:50% --turns 1 --out run"
                        + Pgduel.UNWARMED);

        assertThat(oneLine(run.out())).containsPattern("For new, the start-up time is [\\d.]+x, which is past");
        assertThat(summary().at("/gate/checks/0/ratio/low").asDouble()).isGreaterThan(1.5);
    }
}
