package dev.pgduel.harness.workload;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.SteppedTransaction;
import java.util.List;

/** Checks that a contender's own connections are read-only, since an option or a BEGIN of its own may undo that. */
public final class ReadOnlyGuard {
    private static final Query.Statement PROBE = Query.Statement.of("select current_setting('transaction_read_only')");

    private ReadOnlyGuard() {}

    /** Checks the connection outside a transaction, inside one, and outside again, because ending one may change the session. */
    public static void check(Client client, Workload workload) {
        if (workload.beginsReadOnly()) {
            // Some releases and options of pgjdbc make the whole session writable when such a transaction is over.
            client.callSteps(SteppedTransaction.of(
                    new SteppedTransaction.Mode(SteppedTransaction.Isolation.DEFAULT, true),
                    new SteppedTransaction.Send(List.of(PROBE)),
                    SteppedTransaction.End.COMMIT));
        }
        for (Query query : List.of(PROBE, new Query.Transaction(List.of(PROBE)), PROBE)) {
            if (canWrite(client, query)) {
                throw new BadInputException(
                        "Its connections can write "
                                + (query instanceof Query.Transaction ? "inside" : "outside")
                                + " a transaction, so nothing was run on them. Leave out the option or the release that makes them writable, or give --allow-writes.");
            }
        }
    }

    /** A driver that refuses a kind of query cannot write with it either. */
    private static boolean canWrite(Client client, Query query) {
        try {
            return !"on".equals(client.call(query).get(0, 0));
        } catch (BadInputException e) {
            return false;
        } catch (DatabaseException e) {
            if (e.getCause() instanceof BadInputException) {
                return false;
            }
            throw e;
        }
    }
}
