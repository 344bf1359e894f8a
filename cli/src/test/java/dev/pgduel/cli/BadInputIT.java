package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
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
        report nowhere                                | nowhere
        """)
    void isRefusedWithItsCauseAndNoPassword(String line, String cause) {
        assertThat(InProcess.run(2, line, "--out", folder.resolve("run")).err())
                .contains(cause)
                .doesNotContain("hunter2");
    }
}
