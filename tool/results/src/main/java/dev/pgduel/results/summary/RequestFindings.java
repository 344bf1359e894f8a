package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.store.RequestCounts;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds in a census the services that do other work than the baseline, and the requests that misuse their pool. */
final class RequestFindings {
    /** A reply of under half or over twice the size has other content, unless both are so small that an id makes the difference. */
    private static final int OTHER_SIZE = 2;

    private static final int LEAST_BYTES_APART = 64;

    private RequestFindings() {}

    /** Says how each contender that does other work differs, by its label. Fewer statements for the same reply are a gain. */
    static Map<String, String> unequal(List<RequestCounts> all, String baseline) {
        Map<String, String> found = new LinkedHashMap<>();
        for (RequestCounts.Pair pair : RequestCounts.pairs(all, baseline)) {
            difference(pair.own(), pair.usual())
                    .ifPresent(how -> found.merge(
                            pair.own().contender(),
                            "For " + pair.own().name() + ", " + pair.own().contender() + " " + how + ".",
                            (earlier, next) -> earlier + " " + next));
        }
        return found;
    }

    private static Optional<String> difference(RequestCounts own, RequestCounts usual) {
        long less = Math.min(own.replyBytes(), usual.replyBytes());
        long more = Math.max(own.replyBytes(), usual.replyBytes());
        String where = " where " + usual.contender();
        if (own.status() != usual.status()) {
            return Optional.of("gives the status " + own.status() + where + " gives " + usual.status());
        }
        if (more > OTHER_SIZE * less && more - less > LEAST_BYTES_APART) {
            return Optional.of("replies with " + Numbers.count(own.replyBytes(), "byte") + where + " sends "
                    + Numbers.plain((double) usual.replyBytes()));
        }
        return (own.rowsWritten() == 0) == (usual.rowsWritten() == 0)
                ? Optional.empty()
                : Optional.of("writes " + Numbers.count(own.rowsWritten(), "row") + where + " writes "
                        + Numbers.plain((double) usual.rowsWritten()));
    }

    /** Warns of each request that can deadlock its pool, or that holds a connection while it does something else. */
    static List<Warning> troubles(List<RequestCounts> all, List<Cell> cells) {
        List<Warning> warnings = new ArrayList<>();
        for (RequestCounts request : all) {
            String who = "In " + request.contender() + ", " + request.name();
            if (request.connectionsAtOnce() > 1) {
                int others = request.connectionsAtOnce() - 1;
                warnings.add(
                        new Warning(
                                Warning.Kind.POOL_MISUSED,
                                who + " holds " + request.connectionsAtOnce()
                                        + " connections at once, so 10 such requests in flight can deadlock a pool of "
                                        + 10 * others
                                        + ". Have it give one back before it takes the next. pgduel keeps too few in flight for that, and the latency includes their wait."));
            }
            long held = requireNonNullElse(request.heldMillis(), 0L);
            long idle = requireNonNullElse(request.idleMillis(), 0L);
            if (RequestCounts.isLongIdle(held, idle)) {
                warnings.add(
                        new Warning(
                                Warning.Kind.POOL_MISUSED,
                                who + " holds a connection for " + Numbers.time(1e3 * held)
                                        + ", and leaves it idle for " + Numbers.time(1e3 * idle) + " of that."
                                        + needed(request, idle, cells)
                                        + " Have it give the connection back sooner. In Spring, try spring.jpa.open-in-view=false."));
            }
        }
        return warnings;
    }

    /** By Little's law, the connections in use are the request's rate times the time for which each holds one. */
    private static String needed(RequestCounts request, long idleMillis, List<Cell> cells) {
        return cells.stream()
                .filter(cell -> cell.contender().equals(request.contender()) && cell.rate() != null)
                .max(Comparator.comparingInt(cell -> requireNonNull(cell.rate())))
                .map(cell -> {
                    List<Figures.Operation> mix =
                            requireNonNullElse(cell.figures().operations(), List.of());
                    double sent = (double) mix.stream()
                            .mapToLong(each -> each.calls() + each.errors())
                            .sum();
                    long own = mix.stream()
                            .filter(each -> each.name().equals(request.name()))
                            .mapToLong(each -> each.calls() + each.errors())
                            .sum();
                    int rate = requireNonNull(cell.rate());
                    return " At " + Numbers.plain(rate) + " requests a second, that wait alone keeps "
                            + Numbers.count(
                                    Math.round(rate * (own / Math.max(1, sent)) * idleMillis / 1e3), "connection")
                            + " busy.";
                })
                .orElse("");
    }
}
