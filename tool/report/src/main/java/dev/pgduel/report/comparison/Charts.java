package dev.pgduel.report.comparison;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgduel.report.document.Chart;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Latency;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.results.summary.PoolSize;
import dev.pgduel.results.summary.RateCurve;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The charts of a summary. */
public final class Charts {
    private static final String THREADS = "threads (calls in flight)";
    /** More lines than this cannot be told apart. The tables hold every contender. */
    private static final int MOST_SERIES = 16;

    /** A chart with more places along its axis than this is left out, and a series with more dots has none. */
    private static final int MOST_PLACES = 100;

    private static final int MOST_DOTS = 500;

    private static final int MOST_BARS = 32;

    private final Summary summary;

    public Charts(Summary summary) {
        this.summary = summary;
    }

    /** The one chart that supports the answer. */
    Stream<Chart> lead() {
        LoadKind.Plot first = summary.load().charts().get(0);
        return first != LoadKind.Plot.RATIO
                ? summary.conditions().stream().limit(1).flatMap(conditions -> of(first, conditions))
                : Stream.of(overall());
    }

    /** Each contender's overall ratio as a bar, the fastest first under each set of conditions. */
    private Chart overall() {
        List<Bar> bars = new ArrayList<>();
        for (Point conditions : summary.conditions()) {
            List<Bar> own = summary.labels().stream()
                    .flatMap(label -> summary
                            .comparison(label, conditions)
                            .map(Comparison::ratio)
                            .or(() -> Optional.of(Interval.point(1)).filter(one -> label.equals(summary.baseline())))
                            .map(ratio -> new Bar(label, label + suffix(conditions), ratio))
                            .stream())
                    .sorted(Comparator.comparing(bar -> -bar.value.estimate()))
                    .toList();
            bars.addAll(own.size() > 1 && bars.size() + own.size() <= MOST_BARS ? own : List.of());
        }
        return bars(
                "answer",
                "Speed against " + summary.baseline() + ", with 95% intervals",
                "times the baseline's speed",
                bars);
    }

    /** The parts of some conditions that the others do not all share. */
    private String suffix(Point conditions) {
        return conditions.eachCondition().stream()
                .filter(part -> !summary.conditions().stream()
                        .allMatch(other -> other.eachCondition().contains(part)))
                .map(part -> ", " + part.replaceFirst("^an? ", ""))
                .collect(joining());
    }

    private record Bar(String contender, String name, Interval value) {}

    private Chart bars(String name, String title, String unit, List<Bar> bars) {
        return new Chart(
                name,
                title,
                Chart.Kind.BAR,
                Chart.Axis.of("", bars.stream().map(Bar::name).toList()),
                Chart.Axis.linear(unit),
                IntStream.range(0, bars.size() < 2 ? 0 : bars.size())
                        .mapToObj(i -> new Chart.Series(
                                bars.get(i).name,
                                summary.colour(bars.get(i).contender),
                                List.of(new Chart.Mark(i, bars.get(i).value)),
                                List.of()))
                        .toList());
    }

    /** The charts of one kind for one set of conditions. None has an axis with a single value. */
    Stream<Chart> of(LoadKind.Plot plot, Point conditions) {
        List<Point> points = summary.cells().stream()
                .map(Cell::point)
                .filter(point -> point.overall().equals(conditions))
                .sorted(Point.ORDER)
                .toList();
        boolean sweep = isSweep(conditions);
        return switch (plot) {
            case RATE -> sweep ? Stream.of(rate(conditions)) : Stream.empty();
            case RATIO -> sweep ? Stream.of(ratios(conditions)) : Stream.empty();
            case LATENCY ->
                Stream.of(points.get(0), points.get(points.size() - 1))
                        .distinct()
                        .map(this::latency);
            case POOLS -> conditions.equals(sweep(conditions).get(0)) ? Stream.of(pools(conditions)) : Stream.empty();
            case COST ->
                Stream.of(
                        cost(
                                "cpu",
                                "CPU per call",
                                "\u00b5s of the JVM's CPU",
                                conditions,
                                Figures.Cost::cpuMicrosPerCall),
                        cost("bytes", "Allocation per call", "bytes", conditions, Figures.Cost::bytesPerCall));
        };
    }

    private boolean isSweep(Point conditions) {
        return summary.cells().stream()
                        .map(Cell::point)
                        .filter(point -> point.overall().equals(conditions))
                        .distinct()
                        .count()
                > 1;
    }

    /** The conditions that differ from these in their pool alone. */
    private List<Point> sweep(Point conditions) {
        return summary.conditions().stream()
                .filter(other -> other.withPool(conditions.pool()).equals(conditions))
                .toList();
    }

    /** The p99 by the size of the pool, with the target as a line. */
    private Chart pools(Point conditions) {
        int rate = requireNonNull(conditions.rate());
        List<Integer> sizes = sweep(conditions).stream()
                .map(point -> requireNonNull(point.pool()))
                .toList();
        List<Chart.Series> series = new ArrayList<>();
        for (PoolSize size :
                summary.sizing().stream().filter(each -> each.rate() == rate).toList()) {
            series.addAll(new Chart.Series(
                            size.contender(),
                            summary.colour(size.contender()),
                            size.pools().stream()
                                    .flatMap(pool -> Stream.ofNullable(pool.p99Micros())
                                            .map(p99 ->
                                                    Chart.Mark.at(sizes.indexOf(pool.pool()), p99.estimate() / 1e3)))
                                    .toList(),
                            List.of())
                    .brokenAtGaps());
        }
        if (sizes.size() == 1) {
            return bars(
                    "pools-" + rate,
                    "p99 with a pool of " + sizes.get(0),
                    "ms",
                    series.stream()
                            .flatMap(each ->
                                    each.marks().stream().map(mark -> new Bar(each.label(), each.label(), mark.y())))
                            .toList());
        }
        double target = summary.load().target().orElseThrow().toNanos() / 1e6;
        if (!series.isEmpty()) {
            series.add(new Chart.Series(
                    "target",
                    Chart.GREY,
                    List.of(Chart.Mark.at(-0.25, target), Chart.Mark.at(sizes.size() - 0.75, target)),
                    List.of()));
        }
        return new Chart(
                "pools-" + rate,
                "p99 against pool size, at " + Numbers.plain(rate) + " calls a second",
                Chart.Kind.LINE,
                Chart.Axis.of(
                        "connections in the pool",
                        sizes.stream().map(String::valueOf).toList()),
                Chart.Axis.log("p99, ms"),
                series);
    }

    private Chart rate(Point conditions) {
        return chart(
                "rate",
                "Rate against threads",
                conditions,
                Chart.Kind.CURVE,
                Chart.Axis.linear(THREADS),
                Chart.Axis.linear("calls a second"),
                label -> {
                    List<Chart.Mark> marks = new ArrayList<>();
                    List<Chart.Mark> dots = new ArrayList<>();
                    for (RateCurve.Place place : RateCurve.of(
                            summary.cellsOf(label, conditions),
                            !summary.contenders().isEmpty())) {
                        marks.add(new Chart.Mark(place.threads(), place.perSecond()));
                        place.rounds().forEach(rate -> dots.add(Chart.Mark.at(place.threads(), rate)));
                    }
                    return new Chart.Series(
                            label, summary.colour(label), marks, dots.size() > MOST_DOTS ? List.of() : dots);
                });
    }

    /** The ratios of a sweep by thread count, or the overall ones as bars. */
    public Chart ratios(Point conditions) {
        if (!isSweep(conditions)) {
            return overall();
        }
        List<Point> points = summary.comparisons().stream()
                .map(Comparison::point)
                .filter(point -> point.overall().equals(conditions))
                .distinct()
                .sorted(Point.ORDER)
                .toList();
        Chart.Axis x = Chart.Axis.of(
                THREADS,
                points.stream()
                        .map(point -> Objects.toString(point.threads(), "all"))
                        .toList());
        return chart(
                "ratio",
                "Ratio to " + summary.baseline(),
                conditions,
                Chart.Kind.RATIO,
                x,
                Chart.Axis.log("speed over the baseline's"),
                label -> {
                    List<Chart.Mark> marks = new ArrayList<>();
                    for (Point point : points.size() > MOST_PLACES ? List.<Point>of() : points) {
                        summary.comparison(label, point)
                                .map(Comparison::ratio)
                                .ifPresent(ratio -> marks.add(new Chart.Mark(points.indexOf(point), ratio)));
                    }
                    return new Chart.Series(label, summary.colour(label), marks, List.of());
                });
    }

    /** Latency by percentile at one point. */
    Chart latency(Point point) {
        String at = (point.threads() == null || point.rate() != null)
                ? ""
                : " at " + Numbers.count(point.threads(), "thread");
        Chart.Axis x = Chart.Axis.of("percentile", List.of("50", "90", "95", "99", "99.9", "max"));
        String name = "latency" + (point.threads() == null ? "" : "-t" + point.threads());
        Chart joined = chart(name, "Latency" + at, point.overall(), Chart.Kind.LINE, x, Chart.Axis.log("ms"), label -> {
            List<Chart.Mark> marks = new ArrayList<>();
            summary.cellsOf(label, point.overall()).stream()
                    .filter(cell -> cell.point().equals(point))
                    .findFirst()
                    .ifPresent(cell -> {
                        Latency latency = cell.figures().latency();
                        List<@Nullable Double> micros = Arrays.asList(
                                latency.p50Micros(),
                                latency.p90Micros(),
                                latency.p95Micros(),
                                latency.p99Micros(),
                                latency.p999Micros(),
                                latency.maxMicros());
                        for (int i = 0; i < micros.size(); i++) {
                            Double value = micros.get(i);
                            if (value != null && value > 0) {
                                marks.add(Chart.Mark.at(i, value / 1_000));
                            }
                        }
                    });
            // A short run has only its maximum, which makes no curve.
            return new Chart.Series(label, summary.colour(label), marks.size() > 1 ? marks : List.of(), List.of());
        });
        return new Chart(
                joined.name(),
                joined.title(),
                joined.kind(),
                x,
                joined.y(),
                joined.series().stream()
                        .flatMap(whole -> whole.brokenAtGaps().stream())
                        .toList());
    }

    Chart cost(String name, String title, String unit, Point conditions, Table.NumberOf<Figures.Cost> figure) {
        if (!isSweep(conditions)) {
            return bars(
                    named(name, conditions),
                    title + suffix(conditions),
                    unit,
                    summary.labels().stream()
                            .limit(MOST_BARS)
                            .flatMap(label -> summary.cellsOf(label, conditions).stream())
                            .flatMap(cell -> Stream.ofNullable(
                                            figure.of(cell.figures().cost()))
                                    .map(value -> new Bar(
                                            cell.contender(), cell.contender(), Interval.point(value.doubleValue()))))
                            .toList());
        }
        return chart(
                name,
                title,
                conditions,
                Chart.Kind.LINE,
                Chart.Axis.linear(THREADS),
                Chart.Axis.linear(unit),
                label -> {
                    List<Chart.Mark> marks = new ArrayList<>();
                    for (Cell cell : summary.cellsOf(label, conditions)) {
                        Number value = figure.of(cell.figures().cost());
                        if (value != null && cell.threads() != null) {
                            marks.add(Chart.Mark.at(cell.threads(), value.doubleValue()));
                        }
                    }
                    return new Chart.Series(label, summary.colour(label), marks, List.of());
                });
    }

    /** A line for each JVM of each round. */
    public Chart warmup(
            String name,
            String title,
            String unit,
            List<Manifest.JvmOfRound> jvms,
            ToDoubleFunction<Manifest.WarmupStep> figure) {
        List<Chart.Series> series = jvms.stream()
                .map(jvm -> new Chart.Series(
                        jvm.contender(),
                        summary.colour(jvm.contender()),
                        jvm.warmup().stream()
                                .map(step -> Chart.Mark.at(step.seconds(), figure.applyAsDouble(step)))
                                .toList(),
                        List.of()))
                .toList();
        return new Chart(
                name, title, Chart.Kind.LINE, Chart.Axis.linear("seconds of warm-up"), Chart.Axis.linear(unit), series);
    }

    private Chart chart(
            String name,
            String title,
            Point conditions,
            Chart.Kind kind,
            Chart.Axis x,
            Chart.Axis y,
            Function<String, Chart.Series> series) {
        return new Chart(
                named(name, conditions),
                title + suffix(conditions),
                kind,
                x,
                y,
                summary.labels().stream()
                        .limit(MOST_SERIES)
                        .map(series)
                        .filter(each -> each.marks().size() <= MOST_PLACES)
                        .toList());
    }

    private String named(String name, Point conditions) {
        return summary.conditions().size() > 1
                ? name + "-" + (summary.conditions().indexOf(conditions) + 1)
                : name;
    }
}
