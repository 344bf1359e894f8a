package dev.pgduel.workload.script;

import dev.pgduel.harness.workload.Script;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A script as it was read, before the server has been asked about it.
 *
 * @param slots the variables of its mix so far, each at the place of its slot
 * @param problems what is wrong with its syntax. The commands then serve only to find more that is wrong.
 */
public record ParsedScript(
        String name,
        int weight,
        SqlSource source,
        List<Command> commands,
        List<String> slots,
        List<SqlSource.Mistake> problems) {
    /** The variable that holds the caller's number. */
    static final String CLIENT_ID = "client_id";

    /** One command, with the variables that it reads. Each becomes one step. */
    public sealed interface Command {
        List<Use> uses();
    }

    /** A variable at an offset of the text. */
    public record Use(String name, int offset) {}

    /** A command that is complete without the server. */
    record Ready(Script.Step step, List<Use> uses) implements Command {
        Ready(Script.Step step) {
            this(step, List.of());
        }
    }

    /** A statement, with a placeholder for each use of a variable. */
    record Statement(
            String sql,
            int offset,
            List<Use> uses,
            @Nullable Storing storing) implements Command {}

    /** A {@code \gset}, which needs one row, or an {@code \aset}. */
    record Storing(String prefix, boolean needsOneRow) {}

    /** The SQL of its statements. */
    public List<String> statements() {
        return commands.stream()
                .filter(Statement.class::isInstance)
                .map(command -> ((Statement) command).sql)
                .toList();
    }

    /** Whether one of its statements plainly changes rows, which can be told without a server. */
    public boolean changesRows() {
        return statements().stream()
                .anyMatch(sql -> new Script.Send(sql, false, List.of()).effect() == Script.Effect.CHANGES);
    }

    public boolean reads(String variable) {
        return commands.stream().flatMap(command -> command.uses().stream()).anyMatch(use -> use.name.equals(variable));
    }

    /** Whether it is one statement that pgbench could send in a pipeline. */
    public boolean isOneStatement() {
        List<Command> sent = commands.stream()
                .filter(each -> !(each instanceof Ready ready && ready.step() instanceof Script.Assign))
                .toList();
        return sent.size() == 1 && sent.get(0) instanceof Statement statement && statement.storing == null;
    }
}
