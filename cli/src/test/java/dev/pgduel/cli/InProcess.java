package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.format.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.stream.Stream;

/** A command that has run in the test's own JVM, which saves starting one. It has no folder or variables of its own. */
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

    JsonNode json() throws IOException {
        return Json.MAPPER.readTree(out);
    }
}
