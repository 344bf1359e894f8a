package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.scenario.Lineup;
import dev.pgduel.runner.scenario.ServerChoice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        jmh --contender vertex                        | Did you mean "vertx"
        jhm                                           | Did you mean "jmh"
            jmh --treads 5                                | Did you mean "--threads"
            jmh --threads 5 10                            | "10" belongs to no option
            sustain --workload batch                      | Did you mean "batch-insert"
            jmh --contender vertx --contender vertx       | Two contenders are labelled
        jmh --threads 0                               | not a whole number from 1
        jmh --precision 0.03                          | as in 3%
        jmh --quick --rounds 3                        | Give one of them
        jmh --baseline nobody                         | Unknown baseline
        jmh --jdk /nowhere                            | the folder of a JDK
        jmh --pg-bin /nowhere                         | no initdb and postgres
        jmh --db mysql://u:hunter2@localhost/d        | not PostgreSQL
        jmh --bd postgres://u:hunter2@localhost/d     | Unknown option
        jmh --quick --gate cpu:3%                     | takes neither --precision nor --quick
        jmh --contender vertx --gate cpu:3%           | needs two contenders
        jmh --max-time 1m                             | Give --gate too
        jmh --contender pgjdbc@no.jar                 | There is no jar at
        jmh --contender vertx,poolVersion=1           | part of its library
            jmh --script nowhere.sql                      | nowhere.sql
            jmh --script a.sql@much                       | FILE@WEIGHT
            jmh --define a=1                              | Give --script too
            jmh --jvm-arg nobody=-Xmx1g                   | Unknown label
            jmh --contender a=own,jar=nowhere,class=A     | There is no jar
            report nowhere                                | nowhere
        """)
    void isRefusedWithItsCauseAndNoPassword(String line, String cause) {
        assertThat(InProcess.run(2, line, "--out", folder.resolve("run")).err())
                .contains(cause)
                .doesNotContain("hunter2");
    }

    @Test
    void aContenderThatWasNamedIsNeverSkipped() {
        ServerChoice server = new ServerChoice(null, null, null, null);
        Jdk old = new Jdk(Path.of("java"), 17, "17", "", "");
        List<ContenderSpec> two = List.of(ContenderSpec.parse("pgjdbc"), ContenderSpec.parse("pgjdbc-virtual"));

        assertThatThrownBy(() -> Lineup.ofDrivers(two, true, null, old, server, warning -> {}))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("needs JDK 21");
        assertThat(Lineup.ofDrivers(two, false, null, old, server, warning -> {})
                        .contenders())
                .hasSize(1);
    }

    @Test
    void aRunOfTheFirstFormatIsNotResumed() {
        assertThat(InProcess.run(2, "jmh --resume src/test/resources/released/runs/jmh")
                        .err())
                .contains("by another method");
    }

    @Test
    void runningOutOfMemoryIsAFailedRunAndNotAFailedGate() throws Exception {
        Files.writeString(folder.resolve("big.csv"), "threads,a,b\n" + "5,1000,1200\n".repeat(100_000));

        assertThat(Pgduel.start(folder, Map.of("JAVA_OPTS", "-Xmx16m -XX:+UseSerialGC"), "diff big.csv big.csv")
                        .endsWith(3)
                        .err())
                .contains("ran out of memory");
    }
}
