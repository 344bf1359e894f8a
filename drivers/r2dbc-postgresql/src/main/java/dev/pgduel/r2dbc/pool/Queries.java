package dev.pgduel.r2dbc.pool;

import dev.pgduel.api.InteractiveTransaction;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import io.r2dbc.spi.Parameters;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A way to run queries on a pool. Nothing is sent until a result is subscribed to. */
public interface Queries {
    Mono<Rows> run(Query.Statement statement);

    Mono<Rows> run(Query.Batch batch);

    Mono<Rows> run(InteractiveTransaction transaction);

    /** Sends a statement of a transaction and all that follow it, and gives the last reply. */
    static Mono<Rows> from(
            Query.Statement statement, InteractiveTransaction transaction, Function<Query.Statement, Mono<Rows>> send) {
        return send.apply(statement).flatMap(reply -> {
            Query.Statement next = transaction.after(reply);
            return next == null ? Mono.just(reply) : from(next, transaction, send);
        });
    }

    /** A value to bind, which the library does not take as a bare null. */
    static Object bindable(@Nullable Object value) {
        return value != null ? value : Parameters.in(Object.class);
    }

    /** Decodes every column of a row into the list. */
    static Row decode(Row row, RowMetadata columns, List<@Nullable Object> values) {
        int count = columns.getColumnMetadatas().size();
        for (int column = 0; column < count; column++) {
            values.add(row.get(column));
        }
        return row;
    }
}
