package dev.pgduel.r2dbc.pool;

import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.api.Value;
import io.r2dbc.spi.Parameters;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A way to run queries on a pool. Nothing is sent until a result is subscribed to. */
public interface Queries {
    Mono<Rows> run(Query.Statement statement);

    Mono<Rows> run(SteppedTransaction transaction);

    /** Takes the steps of a transaction that has begun, one query after the other, and returns how it is to end. */
    static Mono<SteppedTransaction.End> takeSteps(SteppedTransaction transaction, Function<Query, Mono<Rows>> send) {
        SteppedTransaction.Step step = transaction.next();
        if (step instanceof SteppedTransaction.Send sending) {
            Mono<Rows> last = sending.queries().size() == 1
                    ? send.apply(sending.queries().get(0)).doOnNext(transaction::took)
                    : Flux.fromIterable(sending.queries())
                            .concatMap(send)
                            .doOnNext(transaction::took)
                            .last();
            return last.flatMap(reply -> takeSteps(transaction, send));
        }
        return step instanceof SteppedTransaction.Pause pause
                ? Mono.fromCompletionStage(pause::elapsed).flatMap(over -> takeSteps(transaction, send))
                : Mono.just((SteppedTransaction.End) step);
    }

    /** A value to bind, which the library does not take as a bare null. */
    static Object bindable(@Nullable Object value) {
        return value == null
                ? Parameters.in(Object.class)
                : value instanceof Value ? R2dbcValues.bindable(value) : value;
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
