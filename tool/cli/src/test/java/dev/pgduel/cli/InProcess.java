package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Database;
import dev.pgduel.results.store.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** A command that has run in the test's own JVM, which saves starting one. It has no variables of its own. */
record InProcess(String out, String err) {

    /** Runs a command line that is split at spaces, followed by arguments that are not. */
    static InProcess run(int status, String line, Object... more) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] arguments = Stream.concat(
                        Arrays.stream(line.split(" ", -1)), Arrays.stream(more).map(Object::toString))
                .toArray(String[]::new);
        int actual = Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
        assertThat(actual).as(err.toString()).isEqualTo(status);
        assertThat(err.toString()).doesNotContain("\tat ", "\u001b");
        return new InProcess(out.toString(), err.toString());
    }

    /** The same where "./" stands for a folder, which also takes a run that names none. */
    static InProcess run(Path folder, int status, String line, String... more) throws IOException {
        List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
        words.addAll(List.of(more));
        words.replaceAll(word -> word.replaceAll("(?<=^|[=@:])\\./", Matcher.quoteReplacement(folder + "/")));
        if (!words.get(0).matches("report|diff") && !words.contains("--out") && !words.contains("--resume")) {
            words.addAll(
                    List.of("--out", Files.createTempDirectory(folder, "run").toString()));
        }
        return run(status, words.get(0), words.subList(1, words.size()).toArray());
    }

    /** A server's URL, with its password in a file, as it would be in PGPASSWORD for a process. */
    static String url(Database database) throws IOException {
        Path file = Files.createTempFile("pgduel", ".pgpass");
        file.toFile().deleteOnExit();
        Files.writeString(file, "*:*:*:*:" + database.password().reveal().replace(":", "\\:"));
        return database.url() + (database.url().contains("?") ? "&" : "?") + "passfile=" + file;
    }

    JsonNode json() throws IOException {
        return Json.MAPPER.readTree(out);
    }
}
