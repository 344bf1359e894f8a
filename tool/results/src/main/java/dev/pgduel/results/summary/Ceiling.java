package dev.pgduel.results.summary;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Point;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * How near a contender's best rate came to pgbench's, which has no JVM and no pool.
 *
 * @param pipelined whether its ceiling is pgbench in pipeline mode
 */
public record Ceiling(String contender, @JsonUnwrapped Point point, boolean pipelined, Interval share) {

    /** Takes a contender's cells under one set of conditions. A run of pgbench is set against the round before it. */
    static Optional<Ceiling> of(List<Cell> cells, boolean pipelined, List<Evidence.Reference> references) {
        Point conditions = cells.get(0).point().overall();
        double[] shares = references.stream()
                .filter(each -> each.point()
                        .equals(
                                conditions.pool() == null
                                        ? conditions.withPool(each.point().pool())
                                        : conditions))
                .flatMapToDouble(each -> {
                    Double ceiling = pipelined ? each.pipelinedPerSecond() : Double.valueOf(each.perSecond());
                    return ceiling == null
                            ? DoubleStream.empty()
                            : cells.stream()
                                    .flatMap(cell -> cell.rounds().stream())
                                    .filter(round -> round.round() == each.round())
                                    .mapToDouble(round -> round.speed() / ceiling)
                                    .max()
                                    .stream();
                })
                .toArray();
        return shares.length == 0
                ? Optional.empty()
                : Optional.of(new Ceiling(cells.get(0).contender(), conditions, pipelined, Interval.ofSamples(shares)));
    }
}
