package dev.pgduel.engine.script;

import dev.pgduel.harness.workload.Script;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A script whose syntax is right, before the server has been asked about it.
 *
 * @param slots the variables that it mentions, each at the place of its slot
 */
public record ParsedScript(String name, int weight, SqlSource source, List<Command> commands, List<String> slots) {
    /** The variable that holds the caller's number. */
    static final String CLIENT_ID = "client_id";

    /** One command, with the variables that it reads. */
    public sealed interface Command {
        List<Use> uses();
    }

    /** A variable at an offset of the text. */
    public record Use(String name, int offset) {}

    /** A command that is complete without the server. */
    record Ready(Script.Step step, List<Use> uses) implements Command {}

    /**
     * A statement, with a placeholder for each use of a variable.
     *
     * @param gsetPrefix null where no {@code \gset} follows it
     */
    record Statement(
            String sql,
            int offset,
            List<Use> uses,
            @Nullable String gsetPrefix) implements Command {}

    /** Whether it is one statement that pgbench could send in a pipeline. */
    public boolean isOneStatement() {
        List<Command> sent = commands.stream()
                .filter(each -> !(each instanceof Ready ready && ready.step() instanceof Script.Assign))
                .toList();
        return sent.size() == 1 && sent.get(0) instanceof Statement statement && statement.gsetPrefix == null;
    }
}
