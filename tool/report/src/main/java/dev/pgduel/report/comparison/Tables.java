package dev.pgduel.report.comparison;

import static dev.pgduel.report.document.Table.Column.figure;
import static dev.pgduel.report.document.Table.Column.number;
import static dev.pgduel.report.document.Table.Column.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.report.document.Table;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Latency;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.PoolSize;
import dev.pgduel.results.summary.PoolVerdict;
import dev.pgduel.results.summary.Starvation;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of a summary. */
public final class Tables {
    private final Summary summary;

    public Tables(Summary summary) {
        this.summary = summary;
    }

    Table cells() {
        List<Table.Column<Cell>> columns = place(Cell::contender, Cell::point);
        columns.addAll(List.of(
                figure(
                        "score",
                        cell -> cell.score() == null
                                ? ""
                                : Numbers.precise(cell.score().score())),
                number(
                        "JMH error",
                        cell -> cell.score() == null ? null : cell.score().scoreError()),
                text("unit", cell -> cell.score() == null ? "" : cell.score().unit()),
                number(
                        "calls/s",
                        cell -> cell.perSecond() == null
                                ? null
                                : cell.perSecond().estimate()),
                figure(
                        "95% interval",
                        cell -> cell.perSecond() == null ? "" : cell.perSecond().range(Numbers::plain)),
                number(
                        "mean \u00b5s",
                        cell -> summary.source().equals("http")
                                ? cell.figures().latency().meanMicros()
                                : null),
                percentile("p50", Latency::p50Micros),
                percentile("p95", Latency::p95Micros),
                percentile("p99", Latency::p99Micros),
                percentile("p99.9", Latency::p999Micros),
                number("max \u00b5s", cell -> cell.figures().latency().maxMicros()),
                number("fast p50 \u00b5s", cell -> cell.figures().fastP50Micros()),
                number("fast p99 \u00b5s", cell -> cell.figures().fastP99Micros()),
                figure(
                        "least served",
                        cell -> Optional.ofNullable(cell.figures().slowestCallerShare())
                                .map(Numbers::roundPercent)
                                .orElse("-")),
                number("CPU \u00b5s/call", cell -> cell.figures().cost().cpuMicrosPerCall()),
                number("bytes/call", cell -> cell.figures().cost().bytesPerCall()),
                number("errors", cell -> cell.figures().errors())));
        return Table.of(summary.cells(), columns);
    }

    /** A source that gives a maximum has timed its calls, so it lacks a percentile only for want of calls, or where callers were starved. */
    private static Table.Column<Cell> percentile(String name, Table.NumberOf<Latency> reading) {
        return figure(
                name + " \u00b5s",
                cell -> cell.figures().latency().maxMicros() == null || Starvation.isIn(cell)
                        ? Numbers.orDash(reading.of(cell.figures().latency()))
                        : orTooFew(reading.of(cell.figures().latency())));
    }

    private static String orTooFew(@Nullable Number micros) {
        return micros == null ? "too few calls" : Numbers.plain(micros.doubleValue());
    }

    /** The columns of JMeter's dashboard. */
    Table labels() {
        List<Table.Column<Cell>> columns = new ArrayList<>(List.of(
                text("label", Cell::contender),
                number("count", cell -> cell.figures().calls()),
                number("errors", cell -> cell.figures().errors()),
                figure(
                        "per second",
                        cell -> cell.perSecond() == null
                                ? ""
                                : Numbers.precise(cell.perSecond().estimate())),
                figure(
                        "95% interval",
                        cell -> cell.perSecond() == null ? "" : cell.perSecond().range(Numbers::plain))));
        List<Table.NumberOf<Latency>> readings = List.of(
                Latency::meanMicros,
                Latency::minMicros,
                Latency::p50Micros,
                Latency::p90Micros,
                Latency::p95Micros,
                Latency::p99Micros,
                Latency::maxMicros);
        List<String> names = List.of("mean", "min", "p50", "p90", "p95", "p99", "max");
        IntStream.range(0, names.size())
                .forEach(i -> columns.add(figure(
                        names.get(i) + " ms",
                        cell -> Optional.ofNullable(
                                        readings.get(i).of(cell.figures().latency()))
                                .map(micros -> Numbers.precise(micros.doubleValue() / 1e3))
                                .orElse(cell.figures().latency().maxMicros() == null ? "-" : "too few calls"))));
        return Table.of(summary.cells(), columns);
    }

    /** Returns the counts of a smoke test, which show that calls were made and checked. */
    Table counts() {
        List<Table.Column<Cell>> columns = place(Cell::contender, Cell::point);
        columns.add(text(
                "replies", cell -> requireNonNullElse(cell.figures().calls(), 0L) > 0 ? "all correct" : "none"));
        columns.add(number("errors", cell -> cell.figures().errors()));
        return Table.of(summary.cells(), columns);
    }

    Table comparisons(boolean overall) {
        List<Table.Column<Comparison>> columns = place(Comparison::contender, Comparison::point);
        columns.addAll(List.of(
                figure("ratio", each -> requireRatio(each, ratio -> Numbers.ratio(ratio.estimate()))),
                figure("95% interval", each -> requireRatio(each, ratio -> ratio.range(Numbers::ratio))),
                text("verdict", Comparison::inWords),
                figure("more rounds to settle", each -> Objects.toString(each.moreRounds(), ""))));
        Map<String, Integer> places = new HashMap<>();
        summary.labels().forEach(label -> places.put(label, places.size()));
        List<Comparison> rows = summary.comparisons().stream()
                .filter(each -> each.ratio() != null
                        && summary.rankedBy() == Metric.RATE
                        && (each.threads() == null) == overall)
                .sorted(Comparator.comparingInt(each -> places.getOrDefault(each.contender(), 0)))
                .toList();
        return Table.of(rows, columns);
    }

    /** The overall verdicts on costs, with a column for each metric. */
    Table costs() {
        List<Comparison> rows = List.copyOf(summary.costs().stream()
                .filter(each -> each.threads() == null)
                .collect(toMap(
                        each -> List.of(each.contender(), each.point()),
                        each -> each,
                        (first, later) -> first,
                        LinkedHashMap::new))
                .values());
        List<Table.Column<Comparison>> columns = place(Comparison::contender, Comparison::point);
        for (Metric metric : Metric.values()) {
            columns.add(text(
                    metric.toString(),
                    row -> summary.cost(row.contender(), row.point(), metric)
                            .map(each -> RatioText.times(requireNonNull(each.ratio())) + " " + each.verdict())
                            .orElse(
                                    summary.costs().stream().anyMatch(each -> each.metric() == metric)
                                            ? "not measurable"
                                            : "-")));
        }
        return Table.of(rows, columns);
    }

    Table pools() {
        record Row(PoolSize size, PoolVerdict pool) {}
        return Table.of(
                summary.sizing().stream()
                        .flatMap(size -> size.pools().stream().map(pool -> new Row(size, pool)))
                        .toList(),
                List.of(
                        text("contender", row -> row.size.contender()),
                        number("offered/s", row -> row.size.rate()),
                        number("pool", row -> row.pool.pool()),
                        figure(
                                "p99",
                                row -> row.pool.p99Micros() == null
                                        ? "-"
                                        : Numbers.time(row.pool.p99Micros().estimate())),
                        figure(
                                "95% interval",
                                row -> row.pool.p99Micros() == null
                                        ? "-"
                                        : row.pool.p99Micros().range(Numbers::time)),
                        text("verdict", row -> row.pool.verdict().toString()),
                        text("why", row -> requireNonNullElse(row.pool.why(), ""))));
    }

    /** Each script's own figures in each cell. */
    Table scripts() {
        record Row(Cell cell, Figures.Operation script) {}
        List<Table.Column<Row>> columns = place(row -> row.cell.contender(), row -> row.cell.point());
        columns.addAll(List.of(
                text(summary.measured().partOfMix, row -> row.script.name()),
                number("calls", row -> row.script.calls()),
                number("errors", row -> row.script.errors())));
        if (!summary.has(Warning.Kind.SMOKE_TEST)) {
            columns.addAll(List.of(
                    number("calls/s", row -> perSecond(row.cell, row.script)),
                    number("mean \u00b5s", row -> row.script.meanMicros()),
                    figure("p50 \u00b5s", row -> orTooFew(row.script.p50Micros())),
                    figure("p99 \u00b5s", row -> orTooFew(row.script.p99Micros()))));
        }
        return Table.of(
                summary.cells().stream()
                        .flatMap(cell -> Stream.ofNullable(cell.figures().operations())
                                .flatMap(List::stream)
                                .map(script -> new Row(cell, script)))
                        .toList(),
                columns);
    }

    Table footprints() {
        return Table.of(
                summary.contenders(),
                List.of(
                        text("contender", Summary.Footprint::contender),
                        figure("JVM \u00b5s/call", each -> meanCost(each, Figures.Cost::cpuMicrosPerCall)),
                        figure(
                                "PostgreSQL \u00b5s/call",
                                each -> meanCost(each, Figures.Cost::postgresCpuMicrosPerCall)),
                        figure("JMeter \u00b5s/call", each -> meanCost(each, Figures.Cost::generatorCpuMicrosPerCall)),
                        figure("bytes/call", each -> meanCost(each, Figures.Cost::bytesPerCall)),
                        number("peak threads", Summary.Footprint::peakThreads),
                        figure(
                                "resident",
                                each -> each.residentBytes() == null ? "-" : Numbers.megabytes(each.residentBytes()))));
    }

    private String meanCost(Summary.Footprint of, Table.NumberOf<Figures.Cost> figure) {
        return Numbers.plain(summary.cells().stream()
                .filter(cell -> cell.contender().equals(of.contender()))
                .map(cell -> figure.of(cell.figures().cost()))
                .filter(Objects::nonNull)
                .mapToDouble(Number::doubleValue)
                .average()
                .orElse(Double.NaN));
    }

    private static String requireRatio(Comparison comparison, Function<Interval, String> format) {
        return format.apply(requireNonNull(comparison.ratio()));
    }

    /** The columns that say which row this is. Conditions that never vary are left to the report's first line. */
    public <T> List<Table.Column<T>> place(Function<T, String> contender, Function<T, Point> point) {
        List<Table.Column<T>> columns = new ArrayList<>(List.of(text("contender", contender)));
        if (summary.conditions().size() > 1) {
            columns.add(number(
                    "delay ms",
                    item -> Optional.ofNullable(point.apply(item).delayMicros())
                            .map(micros -> micros / 1e3)
                            .orElse(null)));
            columns.add(number("pool", item -> point.apply(item).pool()));
            columns.add(number("offered/s", item -> point.apply(item).rate()));
            columns.add(
                    text("case", item -> requireNonNullElse(point.apply(item).variant(), "")));
            columns.add(text("cores", item -> Objects.toString(point.apply(item).cores(), "")));
        }
        columns.add(number("threads", item -> point.apply(item).threads()));
        return columns;
    }

    private static @Nullable Double perSecond(Cell cell, Figures.Operation script) {
        Interval all = cell.perSecond();
        Long calls = cell.figures().calls();
        return all == null || calls == null || calls == 0 ? null : all.estimate() * script.calls() / calls;
    }
}
