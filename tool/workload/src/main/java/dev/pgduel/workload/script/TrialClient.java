package dev.pgduel.workload.script;

import dev.pgduel.api.Client;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.testbed.ServerSession;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Plays scripts inside the open transaction of a session, which is rolled back later. Each of their transactions is a savepoint. */
public record TrialClient(ServerSession session) implements Client.Blocking {
    /** The next transaction may get another connection, so it cannot count on the cursors and the temporary tables of this one. */
    static final String FORGET = "close all; discard temp";

    private static final Pattern SETS_MODE = Pattern.compile("(?is)set\\s+transaction\\s.*");

    @Override
    public Rows execute(Query query) {
        return query instanceof Query.Transaction ? play(SteppedTransaction.of(query)) : send(query);
    }

    @Override
    public Rows play(SteppedTransaction transaction) {
        session.execute(
                "savepoint pgduel_trial" + (transaction.mode().readOnly() ? "; set transaction read only" : ""));
        for (SteppedTransaction.Step step = transaction.next(); ; step = transaction.next()) {
            if (step instanceof SteppedTransaction.Send sending) {
                sending.queries().forEach(query -> transaction.took(send(query)));
            } else if (step instanceof SteppedTransaction.Pause pause) {
                pause.await();
            } else {
                session.execute((step == SteppedTransaction.End.ROLLBACK ? "rollback to pgduel_trial; " : "")
                        + "release pgduel_trial; " + FORGET);
                return transaction.reply();
            }
        }
    }

    private Rows send(Query query) {
        if (query instanceof Query.Batch batch) {
            return new Rows(
                    batch.rows().stream()
                            .mapToInt(row -> session.run(new Query.Statement(batch.sql(), row))
                                    .count())
                            .sum(),
                    List.of());
        }
        Query.Statement statement = (Query.Statement) query;
        // The trial is one transaction, whose mode a later statement could not change.
        return SETS_MODE.matcher(statement.sql().numbered()).matches()
                ? new Rows(0, List.of())
                : session.run(statement);
    }

    @Override
    public Setup setup() {
        return new Setup(1, false, Map.of());
    }

    @Override
    public void close() {}
}
