package dev.pgduel.harness.workload;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Sql;
import dev.pgduel.api.SteppedTransaction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A script that the server has accepted, with the type of every value that it sends. One call runs all of it.
 *
 * @param name empty for a built-in workload and for {@code --sql}, which have no figures of their own
 * @param variables what each slot holds before a caller's first call. The first slot gets the caller's number. The scripts of a mix have the same slots.
 * @param writes whether it may change what another call reads
 * @param repeatable whether a call that writes can be made again with the same values, apart from its UUIDs and random text
 * @param keyedRows for a built-in workload, how many rows the last reply must count. If slot 1 holds a key, theirs are consecutive from it.
 * @param hidesErrorText whether a failed call gives only its SQLSTATE. A message can quote any value or code that the server has seen.
 */
public record Script(
        String name,
        int weight,
        List<Step> steps,
        List<@Nullable Object> variables,
        boolean writes,
        boolean repeatable,
        int keyedRows,
        boolean hidesErrorText)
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
     * @param columns where each column of its last row goes, if they are stored
     * @param needsOneRow true for a {@code \gset}, and false for an {@code \aset}
     */
    public record Send(String sql, boolean returnsRows, List<Slot> parameters, List<Slot> columns, boolean needsOneRow)
            implements Step {
        public Send(String sql, boolean returnsRows, List<Slot> parameters) {
            this(sql, returnsRows, parameters, List.of(), false);
        }
        /** Tells whether the count in its reply is of changed rows or of found ones. */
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
    public record Begin(SteppedTransaction.Mode mode) implements Step {}

    /** A {@code COMMIT} or a {@code ROLLBACK}. */
    public record End(SteppedTransaction.End how) implements Step {}

    /**
     * Skips {@code steps} steps unless the condition holds. {@code \if}, {@code \elif} and {@code \else} compile to
     * these.
     */
    public record SkipUnless(Expression condition, int steps) implements Step {}

    /** A {@code \sleep}. */
    public record Sleep(Expression amount, long microsPerUnit) implements Step {}

    /** The start or the end of statements that are sent together. */
    public record Pipeline(boolean starts) implements Step {}

    /**
     * A variable that is sent or received.
     *
     * @param type null for a value that was converted before the run
     */
    public record Slot(int index, @Nullable SqlType type) implements Serializable {}

    public Script(String name, int weight, List<Step> steps, List<@Nullable Object> variables) {
        this(name, weight, steps, variables, false, true, 0, false);
    }

    public Script withWrites(boolean found, boolean canRepeat) {
        return new Script(name, weight, steps, variables, found, canRepeat, keyedRows, hidesErrorText);
    }

    public Script hidingErrorText() {
        return new Script(name, weight, steps, variables, writes, repeatable, keyedRows, true);
    }

    /** A failure of one of its calls, as that may be printed and stored. */
    DatabaseException reported(DatabaseException failure) {
        return hidesErrorText ? withoutText(failure) : failure;
    }

    /** The same failure with nothing but its SQLSTATE. It has no cause either, since a log would print that. */
    public static DatabaseException withoutText(DatabaseException failure) {
        String reason = failure.reason();
        return new DatabaseException(
                reason,
                switch (reason) {
                    case DatabaseException.DEADLINE -> "No reply came in time";
                    case DatabaseException.CONNECTION -> "The call failed with no word from the server";
                    default -> "SQLSTATE " + reason;
                },
                null);
    }

    public Script checking(int rows) {
        return new Script(name, weight, steps, variables, writes, repeatable, rows, hidesErrorText);
    }

    /** Turns this script of one statement into one that sends the statement {@code rows} times in a batch. */
    public Script batched(int rows) {
        List<Step> all = new ArrayList<>(List.of(new Pipeline(true)));
        Collections.nCopies(rows, steps).forEach(all::addAll);
        all.add(new Pipeline(false));
        return rows == 1
                ? this
                : new Script(name, weight, all, variables, writes, repeatable, keyedRows, hidesErrorText);
    }

    public boolean begins(Predicate<SteppedTransaction.Mode> how) {
        return steps.stream().anyMatch(step -> step instanceof Begin begin && how.test(begin.mode));
    }

    /** Returns its distinct statements, in order. */
    public List<Send> sends() {
        return steps.stream()
                .filter(Send.class::isInstance)
                .map(Send.class::cast)
                .distinct()
                .toList();
    }
}
