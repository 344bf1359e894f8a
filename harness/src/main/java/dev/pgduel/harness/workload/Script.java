package dev.pgduel.harness.workload;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Sql;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A script that the server has accepted, with the type of every value that it sends. One call runs all of it.
 *
 * @param name empty for a built-in workload and for {@code --sql}, which have no figures of their own
 * @param variables what each slot holds as a call starts. The first slot gets the caller's number.
 * @param writes whether it may change what another call reads
 * @param repeatable whether a call that writes can be made again with the same values, apart from its UUIDs and random text
 * @param keyedRows for a built-in workload, how many rows the last reply must have, with consecutive keys from that in slot 1
 */
public record Script(
        String name,
        int weight,
        List<Step> steps,
        List<@Nullable Object> variables,
        boolean writes,
        boolean repeatable,
        int keyedRows)
        implements Serializable {
    /** One command of a script. */
    public sealed interface Step extends Serializable {}

    /** A {@code \set}. */
    public record Assign(int slot, Expression expression) implements Step {}

    /** A {@code --param}, which fills one slot for each of its values. */
    public record Generate(List<Integer> slots, Generator generator) implements Step {}

    /**
     * A statement.
     *
     * @param columns for a {@code \gset}, where each column of its one row goes
     */
    public record Send(String sql, List<Slot> parameters, List<Slot> columns) implements Step {
        /** What the count in its reply stands for. */
        public Effect effect() {
            String words = Sql.tokens(sql).stream()
                    .filter(token -> token.matches("[a-zA-Z_]+"))
                    .collect(joining(" "));
            if (words.matches("(?i)(with .*(?<!for|key) )?(insert|update|delete|merge) .*")) {
                return Effect.CHANGES;
            }
            return words.matches("(?i)(select|with|table)\\b.*") ? Effect.FINDS : Effect.OTHER;
        }
    }

    /** What a statement does to rows. */
    public enum Effect {
        CHANGES,
        FINDS,
        OTHER
    }

    /** A {@code BEGIN}. */
    public record Begin() implements Step {}

    /** A {@code COMMIT}. */
    public record Commit() implements Step {}

    /** A variable, with the type that it is sent or received as. */
    public record Slot(int index, ValueType type) implements Serializable {}

    public Script(String name, int weight, List<Step> steps, List<@Nullable Object> variables) {
        this(name, weight, steps, variables, false, true, 0);
    }

    public Script withWrites(boolean found, boolean canRepeat) {
        return new Script(name, weight, steps, variables, found, canRepeat, keyedRows);
    }

    public Script checking(int rows) {
        return new Script(name, weight, steps, variables, writes, repeatable, rows);
    }

    /** Its statements, in order. */
    public List<Send> sends() {
        return steps.stream()
                .filter(Send.class::isInstance)
                .map(Send.class::cast)
                .toList();
    }
}
