package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A service that makes its own tables, and services that would hang a run. */
class RealServiceIT extends ServiceFixture {
    private static final String QUICK = "--contender plain.jar --quick --out run";

    @Test
    @Tag("slow")
    void itsOwnRowsAndThoseOfDataAreThereAfterTheRowsArePutBack() throws Exception {
        app(
                0,
                "GET /rows\n###\nPOST /write",
                QUICK + " --property migrates=true --data",
                "insert into note values (8)");

        assertThat(errors()).containsExactly(0L, 0L);
    }

    @Test
    @Tag("slow")
    void aServiceThatIsRestartedForAnotherPoolGetsAFreshDatabase() throws Exception {
        app(
                0,
                "POST /write",
                "--contender plain.jar,migrates=true,poses.as.r2dbc=true --rate 20 --p99 1s --pool 2,3 --turn 500ms --turns 1 --rounds 1 --out run"
                        + Pgduel.UNWARMED);

        assertThat(summary().get("cells").findValuesAsText("pool")).contains("2", "3");
        assertThat(errors()).containsExactly(0L);
    }

    @Test
    void virtualThreadsAreRefusedWhereTheyDoNothing() throws Exception {
        if (Runtime.version().feature() < 21) {
            assertThat(app(2, "GET /", QUICK + " --property spring.threads.virtual.enabled=true")
                            .err())
                    .contains("does nothing on JDK");
        } else {
            app(0, "GET /", QUICK + " --property spring.threads.virtual.enabled=true");
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "GET /moved|(status 303)",
                "GET /endless|got no whole reply",
                "# @once;POST /open;###;GET /|has kept a transaction open",
                "### title;GET /open|title does not return its connection",
                "# @once;POST /flood;###;GET /|The log of plain ends"
            })
    void troubleIsNamed(String requests, String cause) throws Exception {
        Pgduel run = start(requests.replace(';', '\n'), QUICK + " --property migrates=true");

        assertThat(run.process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        assertThat(run.process.exitValue()).isNotZero();
        assertThat(oneLine(run.err())).contains(cause).doesNotContain("Exception");
    }
}
