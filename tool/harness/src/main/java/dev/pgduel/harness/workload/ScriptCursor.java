package dev.pgduel.harness.workload;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.SteppedTransaction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Where one call stands in its script. It sets the caller's variables, makes the queries and stores their replies. */
final class ScriptCursor {
    private final PreparedScript script;
    private final @Nullable Object[] variables;
    private final SplittableRandom shared;
    private final SplittableRandom ownRandom;
    private final @Nullable BiConsumer<String, Rows> listener;
    private int at;
    private boolean pipelined;
    private PreparedScript.@Nullable Statement latest;
    /** The statements of a pipeline whose replies are still to come. */
    private @Nullable Deque<PreparedScript.Statement> awaited;

    private boolean unchanged;
    private boolean notFound;

    /** Values that every contender may share are drawn from the first generator, and keys that must be new from the second. */
    ScriptCursor(
            PreparedScript script,
            @Nullable Object[] variables,
            SplittableRandom shared,
            SplittableRandom own,
            @Nullable BiConsumer<String, Rows> listener) {
        this.script = script;
        this.variables = variables;
        this.shared = shared;
        this.ownRandom = own;
        this.listener = listener;
    }

    /** Runs the commands that need no client, and returns the next one that does, or null at the end. */
    Script.@Nullable Step peek() {
        Script.Step step = runLocalCommands();
        for (; step instanceof Script.Pipeline pipeline; step = runLocalCommands()) {
            pipelined = pipeline.starts();
            at++;
        }
        return step;
    }

    private Script.@Nullable Step runLocalCommands() {
        for (; at < script.steps.length; at++) {
            Script.Step step = script.steps[at];
            if (step instanceof Script.Assign assign) {
                variables[assign.slot()] =
                        assign.expression().value(variables, mayBeNewKey(assign.slot()) ? ownRandom : shared);
            } else if (step instanceof Script.Generate generate) {
                List<@Nullable Object> values = new ArrayList<>(generate.slots().size());
                boolean mayBeKey = script.script.writes()
                        && (generate.generator() instanceof Generator.Uuids
                                || generate.generator() instanceof Generator.Text);
                generate.generator()
                        .addTo(
                                values,
                                mayBeKey
                                                || (!script.script.repeatable()
                                                        && generate.slots().stream()
                                                                .anyMatch(this::mayBeNewKey))
                                        ? ownRandom
                                        : shared);
                for (int i = 0; i < values.size(); i++) {
                    variables[generate.slots().get(i)] = values.get(i);
                }
            } else if (step instanceof Script.SkipUnless skip) {
                at += Scalars.isTrue(skip.condition().value(variables, shared)) ? 0 : skip.steps();
            } else {
                return step;
            }
        }
        return null;
    }

    /**
     * True if a slot may be a key of a write. A value that only steers a call, such as the condition of an
     * {@code \if}, is the same for every contender.
     */
    private boolean mayBeNewKey(int slot) {
        return !script.script.repeatable() && script.sent.get(slot);
    }

    void skip() {
        at++;
    }

    boolean isPipelined() {
        return pipelined;
    }

    /** Consumes the BEGIN at the cursor. */
    PreparedScript.Shape begin() {
        at++;
        return pipelined ? PreparedScript.Shape.STEPPED : script.shapes[at - 1];
    }

    /** Consumes the {@code \sleep} at the cursor. */
    SteppedTransaction.Pause pause() {
        Script.Sleep sleep = (Script.Sleep) script.steps[at++];
        Object amount = sleep.amount().value(variables, shared);
        return new SteppedTransaction.Pause(Duration.ofNanos(
                amount == null ? 0 : Math.max(0, Math.round(1e3 * Scalars.real(amount) * sleep.microsPerUnit()))));
    }

    /** Consumes the statement at the cursor. */
    Query.Statement statement() {
        PreparedScript.Statement statement = requireNonNull(script.statements[at++]);
        latest = statement;
        List<Script.Slot> parameters = statement.send().parameters();
        @Nullable Object[] values = new Object[parameters.size()];
        try {
            for (int i = 0; i < values.length; i++) {
                Script.Slot slot = parameters.get(i);
                values[i] = slot.type() == null
                        ? variables[slot.index()]
                        : slot.type().convert(variables[slot.index()]);
            }
            return new Query.Statement(statement.sql(), Arrays.asList(values));
        } catch (BadInputException e) {
            throw new DatabaseException("22P02", String.valueOf(e.getMessage()), e);
        }
    }

    /** A failure of this call, as its caller may see it. */
    DatabaseException reported(DatabaseException failure) {
        return script.script.reported(failure);
    }

    /** Consumes the statement at the cursor, and in a pipeline those that follow it. Repeats of one become a batch. */
    List<Query> queries() {
        if (!pipelined) {
            return List.of(statement());
        }
        List<Query> queries = new ArrayList<>();
        awaited = new ArrayDeque<>();
        do {
            Query.Statement first = statement();
            PreparedScript.Statement repeated = requireNonNull(latest);
            List<List<?>> rows = new ArrayList<>();
            rows.add(first.values());
            while (repeated.canBatch()
                    && runLocalCommands() instanceof Script.Send next
                    && next.sql().equals(repeated.send().sql())) {
                rows.add(statement().values());
            }
            queries.add(rows.size() == 1 ? first : new Query.Batch(first.sql(), rows));
            awaited.add(repeated);
        } while (runLocalCommands() instanceof Script.Send);
        return queries;
    }

    /** Notes a reply with no rows, and stores the row of a {@code \gset} or an {@code \aset}. */
    Rows took(Rows reply, Client client) {
        PreparedScript.Statement statement =
                awaited == null || awaited.isEmpty() ? requireNonNull(latest) : awaited.remove();
        unchanged |= reply.count() == 0 && statement.effect() == Script.Effect.CHANGES;
        notFound |= reply.count() == 0 && statement.effect() == Script.Effect.FINDS;
        if (listener != null && statement.send().returnsRows()) {
            listener.accept(statement.sql().numbered(), reply);
        }
        if (statement.send().needsOneRow() && reply.count() != 1) {
            throw new DatabaseException(
                    reply.count() == 0 ? "P0002" : "P0003",
                    "A \\gset needs one row, and got " + (reply.count() == 0 ? "none" : "several"),
                    null);
        }
        List<Script.Slot> columns = statement.send().columns();
        for (int i = 0; i < columns.size() && reply.count() > 0; i++) {
            variables[columns.get(i).index()] =
                    requireNonNull(columns.get(i).type()).received(reply.get(reply.count() - 1, i), client);
        }
        return reply;
    }

    /** Counts the call. What a reply of the user's own should be is not known. The contenders' replies are compared before measuring. */
    boolean accepts(Rows reply) {
        script.calls.increment();
        if (unchanged) {
            script.unchanged.increment();
        }
        if (notFound) {
            script.notFound.increment();
        }
        int rows = script.script.keyedRows();
        return rows == 0
                || (reply.count() == rows
                        && (!(variables[1] instanceof Long key)
                                || (Objects.equals(reply.get(0, 0), key.intValue())
                                        && Objects.equals(reply.get(rows - 1, 0), key.intValue() + rows - 1))));
    }
}
