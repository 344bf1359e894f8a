package dev.pgduel.harness.workload;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.Callback;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.SteppedTransaction;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one call of a script on a client. A statement outside a transaction borrows a connection for itself, as it would in
 * an application. A transaction whose statements are all known beforehand is sent as one query, which every driver can run.
 */
final class ScriptCall implements SteppedTransaction {
    private static final Rows NO_REPLY = new Rows(0, List.of());

    /** What the client is asked to do next. */
    private enum Request {
        QUERY,
        STEPPED,
        PAUSE,
        NOTHING
    }

    private final ScriptCursor cursor;
    /** The client whose values a reply holds. It is null where the call is only to give its one query. */
    private final @Nullable Client client;
    /** The simplest kind of transaction that is sent one statement at a time, and not as one query. */
    private final PreparedScript.Shape followed;

    private Rows reply = NO_REPLY;
    private @Nullable Query query;
    private Mode mode = Mode.DEFAULT;
    /** The steps of a pipeline outside a transaction, which is one transaction in pgbench too. */
    private @Nullable Iterator<Step> planned;

    ScriptCall(ScriptCursor cursor, @Nullable Client client, PreparedScript.Shape followed) {
        this.cursor = cursor;
        this.client = client;
        this.followed = followed;
    }

    Rows run(Client.Blocking blocking) {
        try {
            while (true) {
                switch (request()) {
                    case QUERY -> took(blocking.execute(requireNonNull(query)));
                    case STEPPED -> blocking.play(this);
                    case PAUSE -> cursor.pause().await();
                    case NOTHING -> {
                        return reply;
                    }
                }
            }
        } catch (DatabaseException e) {
            throw cursor.reported(e);
        }
    }

    /** Sends the next request, or else gives the callback the reply to the last. It first takes the reply to a query. */
    void resume(@Nullable Rows toQuery, Client.Async async, Callback callback) {
        Request request;
        try {
            if (toQuery != null) {
                took(toQuery);
            }
            request = request();
            if (request == Request.PAUSE) {
                cursor.pause()
                        .elapsed()
                        .thenRunAsync(
                                () -> resume(null, async, callback),
                                async.eventLoops().orElse(Runnable::run));
                return;
            }
        } catch (DatabaseException e) {
            callback.failed(cursor.reported(e));
            return;
        }
        Callback next = new Callback() {
            @Override
            public void succeeded(Rows rows) {
                resume(request == Request.QUERY ? rows : null, async, callback);
            }

            @Override
            public void failed(DatabaseException failure) {
                callback.failed(cursor.reported(failure));
            }
        };
        switch (request) {
            case QUERY -> async.execute(requireNonNull(query), next);
            case STEPPED -> async.play(this, next);
            default -> callback.succeeded(reply);
        }
    }

    /** Returns the query of a script that has only one. */
    Query only() {
        request();
        return requireNonNull(query);
    }

    private Request request() {
        Script.Step step = cursor.peek();
        if (step instanceof Script.Send && !cursor.isPipelined()) {
            query = cursor.statement();
            return Request.QUERY;
        }
        if (step instanceof Script.Send) {
            List<Query> queries = cursor.queries();
            query = queries.get(0);
            mode = Mode.DEFAULT;
            planned = List.<Step>of(new Send(queries), End.COMMIT).iterator();
            return queries.size() == 1 ? Request.QUERY : Request.STEPPED;
        }
        if (step instanceof Script.Begin begin) {
            mode = begin.mode();
            planned = null;
            return transaction(cursor.begin());
        }
        if (step instanceof Script.End) {
            // Its BEGIN stood in a branch that was not taken. The server would only warn.
            cursor.skip();
            return request();
        }
        return step == null ? Request.NOTHING : Request.PAUSE;
    }

    private Request transaction(PreparedScript.Shape shape) {
        if (shape.compareTo(followed) >= 0) {
            return Request.STEPPED;
        }
        List<Query.Statement> statements = new ArrayList<>();
        for (Query.Statement next = nextStatement(); next != null; next = nextStatement()) {
            statements.add(next);
        }
        query = new Query.Transaction(statements);
        return Request.QUERY;
    }

    /** The next statement of a plain transaction, or null once its COMMIT has been taken. */
    private Query.@Nullable Statement nextStatement() {
        if (cursor.peek() instanceof Script.Send) {
            return cursor.statement();
        }
        cursor.skip();
        return null;
    }

    @Override
    public Mode mode() {
        return mode;
    }

    @Override
    public Step next() {
        if (planned != null) {
            return planned.next();
        }
        Script.Step step = cursor.peek();
        if (step == null) {
            throw new DatabaseException("25001", "The script ended inside a transaction", null);
        }
        if (step instanceof Script.Send) {
            return new Send(cursor.queries());
        }
        if (step instanceof Script.Sleep) {
            // A pause of no length would cost an async driver a trip to the timer's thread, and a blocking one nothing.
            Pause pause = cursor.pause();
            return pause.length().isZero() ? next() : pause;
        }
        cursor.skip();
        return step instanceof Script.End end ? end.how() : next();
    }

    @Override
    public void took(Rows rows) {
        reply = cursor.took(rows, requireNonNull(client));
    }

    @Override
    public Rows reply() {
        return reply;
    }
}
