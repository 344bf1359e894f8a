package dev.pgduel.report.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.report.document.Table;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.PoolSize;
import dev.pgduel.results.summary.PoolVerdict;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each contender's smallest pool that holds a target, and the cores that it takes. They stand in the order of the line-up. */
record PoolRanking(Summary summary, Duration target) implements Ranking {
    private static final String CORES =
            "The cores are those that were busy during this run, with no headroom. They follow the machine's speed, which can change twofold on a shared host.";

    @Override
    public String title() {
        return "Pool and cores that hold a p99 of " + Numbers.time(target.toNanos() / 1e3);
    }

    @Override
    public List<Table.Heading> headings() {
        return Stream.concat(
                        Stream.of(
                                summary.measured().hasDeployablePool ? "smallest pool" : "pool for the SQL",
                                "p99 there",
                                "JVM cores",
                                "database cores"),
                        isAlone() ? Stream.empty() : Stream.of("CPU against " + summary.baseline()))
                .map(text -> new Table.Heading(text, false))
                .toList();
    }

    private boolean isAlone() {
        return summary.sizing().stream().map(PoolSize::contender).distinct().count() == 1;
    }

    /** One for each rate that was sized. */
    @Override
    public List<Point> points() {
        return summary.cells().stream()
                .map(cell -> cell.point().withPool(null))
                .distinct()
                .filter(point -> sizes(point).findAny().isPresent())
                .sorted(Point.ORDER)
                .toList();
    }

    private Stream<PoolSize> sizes(Point point) {
        return summary.sizing().stream().filter(size -> size.rate() == requireNonNull(point.rate()));
    }

    @Override
    public Optional<Standing> of(Manifest.Entry entry, Point point) {
        return sizes(point)
                .filter(size -> size.contender().equals(entry.label()))
                .findFirst()
                .map(size -> {
                    String pool = size.pool() == null
                            ? (size.undecided().isEmpty() ? "none" : "undecided")
                            : (size.isSmallest() ? "" : "at most ") + size.pool();
                    Interval cores = size.cores();
                    List<String> figures = List.of(
                            pool,
                            range(size.chosen().map(PoolVerdict::p99Micros).orElse(null), Numbers::time),
                            cores == null ? "-" : cores(cores.estimate()),
                            size.databaseCores() == null
                                    ? "-"
                                    : cores(size.databaseCores().estimate()),
                            cpu(size, point));
                    return new Standing(
                            entry.label(),
                            0,
                            figures.subList(0, headings().size()),
                            cores == null ? pool : "pool of " + pool + ", " + cores(cores.estimate()) + " cores",
                            List.of());
                });
    }

    /** The two are compared with the same pool, which is the smallest that both can use. */
    private String cpu(PoolSize size, Point point) {
        int baseline = sizes(point)
                .filter(each -> each.contender().equals(summary.baseline()))
                .mapToInt(each -> requireNonNullElse(each.pool(), 0))
                .max()
                .orElse(0);
        Integer own = size.pool();
        return own == null || baseline == 0
                ? "-"
                : Standing.cost(summary, size.contender(), point.withPool(Math.max(own, baseline)), Metric.CPU);
    }

    private static String cores(double count) {
        return String.format(Locale.ROOT, count < 0.1 ? "%.3f" : "%.2f", count);
    }

    private static String range(@Nullable Interval value, DoubleFunction<String> format) {
        return value == null
                ? "-"
                : format.apply(value.estimate()) + (value.low() == null ? "" : " (" + value.range(format) + ")");
    }

    /**
     * Says why each pool below a contender's choice was passed over. Pools and contenders that fare alike share a
     * sentence.
     */
    @Override
    public List<String> findings() {
        record Fate(int rate, PoolVerdict.Outcome verdict, String why, List<Integer> pools) {}
        Map<Fate, List<String>> contenders = new LinkedHashMap<>();
        for (PoolSize size : summary.sizing()) {
            size.pools().stream()
                    .takeWhile(each -> each.verdict() != PoolVerdict.Outcome.MEETS)
                    .filter(each -> each.verdict() == PoolVerdict.Outcome.MISSES
                            || size.undecided().contains(each))
                    .collect(groupingBy(PoolVerdict::why, LinkedHashMap::new, toList()))
                    .forEach((why, same) -> contenders
                            .computeIfAbsent(
                                    new Fate(
                                            size.rate(),
                                            same.get(0).verdict(),
                                            why,
                                            same.stream().map(PoolVerdict::pool).toList()),
                                    absent -> new ArrayList<>())
                            .add(size.contender()));
        }
        Stream<String> passedOver = contenders.entrySet().stream()
                .map(each -> "A pool of " + Numbers.list(each.getKey().pools, "or")
                        + (each.getKey().verdict == PoolVerdict.Outcome.MISSES ? " misses the target" : " is undecided")
                        + " for " + Numbers.list(each.getValue())
                        + (points().size() > 1 ? " at " + Numbers.plain(each.getKey().rate) + " calls a second" : "")
                        + ": " + each.getKey().why + ".");
        Stream<String> uneven = summary.sizing().stream()
                .filter(size -> size.chosen()
                        .map(PoolVerdict::p99Micros)
                        .filter(p99 -> !p99.within(0, (double) size.targetMicros()))
                        .isPresent())
                .map(size -> "For " + size.contender()
                        + ", the p99 varies between rounds, but under 1% of all calls were slower than the target.")
                .distinct();
        return Stream.concat(passedOver, uneven).toList();
    }

    @Override
    public List<String> notes(List<List<Standing>> columns) {
        if (summary.measured().hasDeployablePool) {
            return List.of(CORES);
        }
        return List.of(
                "This is the pool that the SQL alone needs, which is never a pool to deploy: a service may hold connections between transactions, or two at once. pgduel app measures the service itself.",
                "The p99 is that of a transaction, and not of a request. The JVM's cores are for the driver alone.",
                CORES);
    }

    /** An interval narrows quickly from three rounds to five. */
    @Override
    public Stream<Integer> moreRounds(Set<String> rivals) {
        return summary.sizing().stream()
                .flatMap(size -> size.undecided().stream())
                .map(each -> 2);
    }

    @Override
    public String latencyNote() {
        return "The load was a fixed rate, and latency counts from each call's intended start.";
    }
}
