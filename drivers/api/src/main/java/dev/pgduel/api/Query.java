package dev.pgduel.api;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one call asks of the server. Its lists are not copied: leave them alone until the call has ended. */
public sealed interface Query {
    /** One statement in a transaction of its own. */
    record Statement(Sql sql, List<?> values) implements Query {
        public Statement {
            sql.check(values);
        }

        public static Statement of(String sql, @Nullable Object... values) {
            return new Statement(Sql.parse(sql), Arrays.asList(values));
        }
    }

    /** Statements that commit together or not at all. The reply is that of the last one. */
    record Transaction(List<Statement> statements) implements Query {
        public Transaction {
            if (statements.isEmpty()) {
                throw new BadInputException("A transaction needs at least one statement.");
            }
        }
    }

    /** One statement for many rows of values, by the library's own batching, in one transaction. The reply counts the affected rows, and holds those that a RETURNING gives. */
    record Batch(Sql sql, List<? extends List<?>> rows) implements Query {
        public Batch {
            if (rows.isEmpty()) {
                throw new BadInputException("A batch needs at least one row.");
            }
            rows.forEach(sql::check);
        }
    }
}
