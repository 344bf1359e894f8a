package dev.pgduel.harness.workload;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.InteractiveTransaction;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * One call of a script, with its own variables. A statement outside a transaction borrows a connection for itself, as it
 * would in an application.
 */
final class ScriptCall implements InteractiveTransaction {
    private static final Rows NO_REPLY = new Rows(0, List.of());

    private final Prepared script;
    private final @Nullable Object[] variables;
    private final SplittableRandom random;
    private final SplittableRandom ownRandom;
    private int at = -1;
    private Query.@Nullable Statement first;
    private final boolean followsChanges;
    private Script.Effect latest = Script.Effect.OTHER;
    private boolean unchanged;
    private boolean notFound;

    /** A script with its SQL parsed, which all calls share. */
    static final class Prepared {
        final Script script;
        private final Script.Step[] steps;
        private final @Nullable Sql[] sql;
        private final @Nullable Object[] variables;

        /** For each {@code BEGIN}, whether its transaction needs one reply before it can go on. */
        private final boolean[] interactive;

        /** For each {@code BEGIN}, whether a statement before its last changes rows, of which only its reply tells. */
        private final boolean[] changesEarly;

        private final Script.Effect[] effects;
        private final LongAdder calls = new LongAdder();
        private final LongAdder unchanged = new LongAdder();
        private final LongAdder notFound = new LongAdder();

        ScriptCounts counts() {
            long made = calls.sum();
            return new ScriptCounts(made, script.writes() ? made : 0, unchanged.sum(), notFound.sum());
        }

        Prepared(Script script) {
            this.script = script;
            steps = script.steps().toArray(Script.Step[]::new);
            variables = script.variables().toArray();
            sql = new Sql[steps.length];
            interactive = new boolean[steps.length];
            changesEarly = new boolean[steps.length];
            effects = new Script.Effect[steps.length];
            boolean reads = false;
            boolean changes = false;
            boolean isLast = true;
            for (int i = steps.length - 1; i >= 0; i--) {
                if (steps[i] instanceof Script.Send send) {
                    sql[i] = Sql.parse(send.sql());
                    effects[i] = send.effect();
                    reads |= !send.columns().isEmpty();
                    changes |= !isLast && effects[i] == Script.Effect.CHANGES;
                    isLast = false;
                } else if (steps[i] instanceof Script.Commit) {
                    reads = false;
                    changes = false;
                    isLast = true;
                }
                interactive[i] = reads;
                changesEarly[i] = changes;
            }
        }
    }

    /** Values that every contender may share are drawn from the first generator, and keys that must be new from the second. */
    ScriptCall(Prepared script, int lane, SplittableRandom shared, SplittableRandom own, boolean followsChanges) {
        this.followsChanges = followsChanges;
        this.script = script;
        this.random = script.script.repeatable() ? shared : own;
        this.ownRandom = own;
        variables = script.variables.clone();
        variables[0] = (long) lane;
    }

    Rows run(Client.Blocking client) {
        Rows reply = NO_REPLY;
        while (advance()) {
            Query query = request();
            reply = query == null ? client.transact(this) : took(client.execute(query));
        }
        return reply;
    }

    /** Sends the next request, or else gives the callback the reply to the last. */
    void resume(@Nullable Rows reply, Client.Async client, Callback callback) {
        Query query;
        boolean more;
        try {
            if (reply != null) {
                took(reply);
            }
            more = advance();
            query = more ? request() : null;
        } catch (DatabaseException e) {
            callback.failed(e);
            return;
        }
        if (!more) {
            callback.succeeded(requireNonNullElse(reply, NO_REPLY));
            return;
        }
        Callback next = new Callback() {
            @Override
            public void succeeded(Rows rows) {
                resume(rows, client, callback);
            }

            @Override
            public void failed(DatabaseException failure) {
                callback.failed(failure);
            }
        };
        if (query == null) {
            client.transact(this, next);
        } else {
            client.execute(query, next);
        }
    }

    /** The one query of a script that has no more. */
    Query only() {
        advance();
        return requireNonNull(request());
    }

    /** Sets variables up to the next statement, {@code BEGIN} or {@code COMMIT}, and says whether there is one. */
    private boolean advance() {
        try {
            while (++at < script.steps.length) {
                if (script.steps[at] instanceof Script.Assign assign) {
                    variables[assign.slot()] = assign.expression().value(variables, random);
                } else if (script.steps[at] instanceof Script.Generate generate) {
                    List<@Nullable Object> values =
                            new ArrayList<>(generate.slots().size());
                    boolean mayBeKey = script.script.writes()
                            && (generate.generator() instanceof Generator.Uuids
                                    || generate.generator() instanceof Generator.Text);
                    generate.generator().addTo(values, mayBeKey ? ownRandom : random);
                    for (int i = 0; i < values.size(); i++) {
                        variables[generate.slots().get(i)] = values.get(i);
                    }
                } else {
                    return true;
                }
            }
            return false;
        } catch (BadInputException e) {
            throw unfit(e);
        }
    }

    /** The statement or transaction that starts here, or null for a transaction that this object is to lead. */
    private @Nullable Query request() {
        if (script.steps[at] instanceof Script.Send) {
            return statement();
        }
        if (script.interactive[at] || (followsChanges && script.changesEarly[at])) {
            first = nextInTransaction();
            return null;
        }
        List<Query.Statement> statements = new ArrayList<>();
        for (Query.Statement next = nextInTransaction(); next != null; next = nextInTransaction()) {
            statements.add(next);
        }
        return new Query.Transaction(statements);
    }

    private Query.@Nullable Statement nextInTransaction() {
        advance();
        return script.steps[at] instanceof Script.Commit ? null : statement();
    }

    private Query.Statement statement() {
        List<Script.Slot> parameters = ((Script.Send) script.steps[at]).parameters();
        @Nullable Object[] values = new Object[parameters.size()];
        latest = script.effects[at];
        try {
            for (int i = 0; i < values.length; i++) {
                values[i] = parameters
                        .get(i)
                        .type()
                        .convert(variables[parameters.get(i).index()]);
            }
            return new Query.Statement(requireNonNull(script.sql[at]), Arrays.asList(values));
        } catch (BadInputException e) {
            throw unfit(e);
        }
    }

    private static DatabaseException unfit(BadInputException value) {
        return new DatabaseException("22P02", String.valueOf(value.getMessage()), value);
    }

    /** Notes a reply with no rows, and stores the row of a {@code \gset}. */
    private Rows took(Rows reply) {
        unchanged |= reply.count() == 0 && latest == Script.Effect.CHANGES;
        notFound |= reply.count() == 0 && latest == Script.Effect.FINDS;
        if (script.steps[at] instanceof Script.Send send && !send.columns().isEmpty()) {
            if (reply.count() != 1) {
                throw new DatabaseException(
                        reply.count() == 0 ? "P0002" : "P0003",
                        "A \\gset needs one row, and got " + (reply.count() == 0 ? "none" : "several"),
                        null);
            }
            for (int i = 0; i < send.columns().size(); i++) {
                variables[send.columns().get(i).index()] =
                        send.columns().get(i).type().received(reply.values().get(i));
            }
        }
        return reply;
    }

    @Override
    public Query.Statement first() {
        return requireNonNull(first);
    }

    @Override
    public Query.@Nullable Statement after(Rows reply) {
        took(reply);
        return nextInTransaction();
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
                        && variables[1] instanceof Long key
                        && Objects.equals(reply.get(0, 0), key.intValue())
                        && Objects.equals(reply.get(rows - 1, 0), key.intValue() + rows - 1));
    }
}
