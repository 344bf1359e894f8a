package dev.pgduel.engine.script;

import dev.pgduel.api.Client;
import dev.pgduel.api.InteractiveTransaction;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import java.util.Map;
import java.util.function.Function;

/** A client that hands every statement to a function, whether or not it belongs to a transaction. It is never measured. */
public record StatementByStatement(Function<Query.Statement, Rows> send) implements Client.Blocking {
    @Override
    public Rows execute(Query query) {
        return query instanceof Query.Transaction transaction
                ? transact(InteractiveTransaction.of(transaction))
                : send.apply((Query.Statement) query);
    }

    @Override
    public Rows transact(InteractiveTransaction transaction) {
        Rows reply = send.apply(transaction.first());
        for (Query.Statement next = transaction.after(reply); next != null; next = transaction.after(reply)) {
            reply = send.apply(next);
        }
        return reply;
    }

    @Override
    public Setup setup() {
        return new Setup(1, false, Map.of());
    }

    @Override
    public void close() {}
}
