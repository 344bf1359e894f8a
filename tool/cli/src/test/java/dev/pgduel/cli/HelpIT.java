package dev.pgduel.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.cli.options.Parser;
import dev.pgduel.testbed.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpIT {
    @TempDir
    Path folder;

    static Set<String> commands() {
        return Parser.of(Main.class).getSubcommands().keySet();
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandsHelpHasAnExampleOfItsOwnThatParses(String command) throws Exception {
        Matcher example = Pattern.compile("Example: .*?pgduel (" + command + "[^)\n]*)")
                .matcher(InProcess.run(0, command + " --help").out());
        assertThat(example.find()).isTrue();
        assertThat(Parser.of(Main.class)
                        .parseArgs(example.group(1).split(" ", -1))
                        .subcommand()
                        .commandSpec()
                        .name())
                .isEqualTo(command);
    }

    @Test
    void everyCommandInTheDocsParses() throws IOException {
        List<String> lines = new ArrayList<>();
        for (File page : FileUtils.listFiles(Pgduel.HOME.toFile(), new String[] {"md"}, true)) {
            Pattern.compile("(?m)(?:^[ -]*(?:run: )?(?:\\w+=\\S+ )*|`)(?:\\S*/)?pgduel ((?:"
                            + String.join("|", commands()) + ") [^`\n]*?)(?: +[#>|&].*|`|$)")
                    .matcher(Files.readString(page.toPath()).replace("\\\n", " "))
                    .results()
                    .forEach(found -> lines.add(found.group(1)));
        }
        assertThat(lines).hasSizeGreaterThan(60).allSatisfy(HelpIT::parse);
    }

    /** A sentence may name an option with no value, or a command without its files. */
    private static void parse(String line) {
        try {
            Parser.of(Main.class)
                    .parseArgs(Pattern.compile("'([^']*)'|(\\S+)")
                            .matcher(line)
                            .results()
                            .map(word -> requireNonNullElse(word.group(1), word.group(2)))
                            .toArray(String[]::new));
        } catch (CommandLine.MissingParameterException e) {
            assertThat(line.split(" ", -1)).as(line).hasSizeLessThanOrEqualTo(2);
        }
    }

    @Test
    void eachCommandsHelpGivesItsOwnDefaults() {
        assertThat(help("app"))
                .contains(
                        "Default: the service's own.",
                        "Default: 10, or with --rate 200.",
                        "Default: 500ms.",
                        "Default: 45m.")
                .doesNotContain("50ms", "SQL needs");
        assertThat(help("jmh"))
                .contains(
                        "Default: 5, 10, 20, 30, 40 and 50",
                        "Default: 5, or with --rate 3.",
                        "Default: 50ms, or with --rate 500ms.",
                        "Default: equal.");
        assertThat(help("faults")).contains("Default: shipped.", "Default: pgjdbc, r2dbc, vertx and vertx-pipelined.");
    }

    private static String help(String command) {
        return InProcess.run(0, command + " --help").out().replaceAll("\\s+", " ");
    }

    @Test
    void bashCompletesCommandsOptionsChoicesAndContenders() throws Exception {
        assumeTrue(Programs.onPath("bash").isPresent(), "bash is not installed");
        Files.writeString(
                folder.resolve("completion"), InProcess.run(0, "completion").out());
        assertThat(completed("su")).containsExactly("sustain");
        assertThat(completed("jmh --thr")).containsExactly("--threads");
        assertThat(completed("http --settings sh")).containsExactly("shipped");
        assertThat(completed("serve --contender vertx-p")).containsExactly("vertx-pipelined");
    }

    private List<String> completed(String typed) {
        String script =
                "compopt() { :; }; source completion; COMP_LINE=\"pgduel $1\"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                        + " _complete_pgduel; printf '%s\\n' ${COMPREPLY[@]}";
        return Programs.run(
                        new ProcessBuilder("bash", "-c", script, "bash", typed).directory(folder.toFile()),
                        "",
                        Duration.ofMinutes(1))
                .orThrow("bash failed")
                .lines()
                .toList();
    }

    @Test
    void helpListsOnlyTheOptionsThatACommandUses() {
        assertThat(InProcess.run(0, "http --help").out())
                .contains("--threads", "--details", "--script")
                .doesNotContain("--p99");
        assertThat(InProcess.run(0, "faults --help").out()).contains("--watch").doesNotContain("--flame");
        assertThat(InProcess.run(0, "explain --help").out()).contains("--sql").doesNotContain("--rounds", "--turn");
    }
}
