package dev.pgduel.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.BadInputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ScenarioFileTest {
    static class OptionsOfRounds {
        @CommandLine.Mixin
        ScenarioOptions options = new ScenarioOptions();

        @CommandLine.Mixin
        DriverOptions drivers = new DriverOptions();

        @CommandLine.Mixin
        MeasuringOptions measuring = new MeasuringOptions();

        @CommandLine.Mixin
        ServerOptions server = new ServerOptions();
    }

    @TempDir
    Path folder;

    private String load(String yaml, String... arguments) throws IOException {
        CommandLine command = Parser.of(OptionsOfRounds.class);
        command.parseArgs(arguments);
        ScenarioFile.load(Files.writeString(folder.resolve("s.yaml"), yaml), command.getCommandSpec(), Set.of());
        return new Resolution(command.getCommandSpec()).yaml(Path.of("run"));
    }

    @Test
    void whatIsWrittenReadsBack() throws IOException {
        String written = load(
                "\uFEFFContender:\r\n- 'a: b=vertx,maxSize=2'\r\n- pgjdbc\r\nthreads: 5, 10\r\nturn: 1.5s\r\nprecision: 2.5%\r\n");
        assertThat(written)
                .contains("'a: b=vertx,maxSize=2', pgjdbc", "threads: [5, 10]", "turn: 1500ms", "precision: 2.5%");
        assertThat(load(written)).isEqualTo(written);
    }

    @Test
    void anOptionOverridesTheFileAndItsAlternativesThere() throws IOException {
        assertThat(load("threads: [5]\nrounds: 7\npool: 4\n", "--threads", "9", "--quick"))
                .contains("threads: [9]", "quick: true", "pool: [4]")
                .doesNotContain("rounds");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        thread: 5          | Did you mean "threads"
        threads: [5, many] | "many" is not a whole number
        rounds: 4          | given twice
        pool:              | give a value
        a: b: c            | not YAML
        """)
    void aMistakeGetsItsLine(String line, String cause) {
        assertThatThrownBy(() -> load("rounds: 3\n" + line + "\n"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("line 2", cause);
    }

    @Test
    void pathsAreStoredInFull() throws IOException {
        assertThat(load("pg-bin: bin\n")).contains("pg-bin: " + Path.of("bin").toAbsolutePath());
    }

    @Test
    void aKeyThatAnotherOptionDisplacesIsNamed() throws IOException {
        StringWriter err = new StringWriter();
        CommandLine command = Parser.of(OptionsOfRounds.class).setErr(new PrintWriter(err, true));
        command.parseArgs("--p99", "5ms", "--quick");
        ScenarioFile.load(
                Files.writeString(folder.resolve("s.yaml"), "rate: 2000\nrounds: 5\n"),
                command.getCommandSpec(),
                Set.of());
        assertThat(err.toString())
                .contains(
                        "The scenario's rate and your --p99 together ask for sizing.",
                        "The scenario's rounds is not used, because you gave --quick.");
    }
}
