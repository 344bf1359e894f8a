package dev.pgduel.analysis.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Latency;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Point;
import dev.pgduel.format.text.Numbers;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;

/** The answer of a run whose question is latency. */
final class LatencySentences {
    private LatencySentences() {}

    /** Each contender's highest rate within a target. */
    static List<String> atTarget(Summary summary, long targetMicros) {
        return byPoint(
                summary,
                point -> "The highest rate that holds a p99 of " + Numbers.micros((double) targetMicros)
                        + where(summary, point),
                cell -> {
                    Interval rate = cell.perSecond();
                    return rate == null || rate.estimate() == 0
                            ? "none"
                            : Numbers.plain(rate.estimate()) + " a second"
                                    + (rate.low() == null ? "" : " (95% interval " + rate.range(Numbers::plain) + ")");
                });
    }

    /** Each contender's tail at each fixed rate. Those that keep up all have the same rate, so they are not ranked by it. */
    static List<String> atFixedRates(Summary summary) {
        return byPoint(
                summary,
                point -> "The p99, counted from each call's intended start, with " + point.conditions() + " and up to "
                        + point.threads() + " in flight",
                cell -> {
                    Double tail = cell.figures().tailMicros();
                    return tail == null
                            ? "unknown, with under " + 100 * Latency.LEAST_CALLS_BEYOND + " calls"
                            : Numbers.micros(tail);
                });
    }

    /** For the mixed workload, what the slow calls cost the others, at the most threads. */
    static List<String> ofFastCalls(Summary summary) {
        return summary.conditions().stream()
                .map(conditions -> summary.labels().stream()
                        .map(label -> summary.cellsOf(label, conditions))
                        .filter(cells -> !cells.isEmpty())
                        .map(cells -> cells.get(cells.size() - 1))
                        .filter(cell -> cell.figures().fastP99Micros() != null)
                        .toList())
                .filter(cells -> !cells.isEmpty())
                .map(cells -> "The fast calls' own p99 at "
                        + Numbers.count(requireNonNull(cells.get(0).threads()), "thread")
                        + where(summary, cells.get(0).point().overall()) + ": "
                        + cells.stream()
                                .map(cell -> cell.contender() + " "
                                        + Numbers.micros(
                                                requireNonNull(cell.figures().fastP99Micros())))
                                .collect(joining("; "))
                        + ".")
                .toList();
    }

    private static List<String> byPoint(
            Summary summary, Function<Point, String> opening, Function<Cell, String> figure) {
        return summary.cells().stream()
                .collect(groupingBy(Cell::point, () -> new TreeMap<>(Point.ORDER), toList()))
                .entrySet()
                .stream()
                .map(at -> opening.apply(at.getKey()) + ": "
                        + at.getValue().stream()
                                .map(cell -> cell.contender() + " " + figure.apply(cell))
                                .collect(joining("; "))
                        + ".")
                .toList();
    }

    private static String where(Summary summary, Point point) {
        boolean threadsVary = point.threads() != null
                && summary.cells().stream().map(Cell::threads).distinct().count() > 1;
        return (summary.conditions().size() > 1 ? ", with " + point.conditions() : "")
                + (threadsVary ? ", up to " + point.threads() + " in flight" : "");
    }
}
