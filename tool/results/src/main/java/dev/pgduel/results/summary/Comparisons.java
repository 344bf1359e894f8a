package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.stats.Difference;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Samples;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Compares the cells of one source with each other, on one metric.
 *
 * <p>Every figure is taken as a logarithm, so that a difference is a ratio. Where rounds were measured together, the
 * difference is taken within each round, which cancels the machine's drift. Verdicts are corrected for the number of
 * comparisons in their family, and intervals are not, so an interval can exclude 1 while its verdict is inconclusive.
 */
public final class Comparisons {
    private final Map<Point, Samples> samples = new TreeMap<>(Point.ORDER);
    private final Map<String, Integer> contenders = new HashMap<>();
    private final Metric metric;
    private final Sampling sampling;

    /** The contenders and points at which some round lacks the figure. They get no verdict, since the other rounds alone would flatter them. */
    private final Set<List<Object>> incomplete = new HashSet<>();

    private record Pair(String contender, String baseline, Point point, Difference difference) {}

    /** Compares the rates in another tool's file, whose samples may be paired by their rounds. */
    public static Comparisons ofRates(List<Cell> cells, boolean paired) {
        return new Comparisons(cells, Metric.RATE, Metric.RATE::of, Sampling.ofFile(paired));
    }

    public static Comparisons of(List<Cell> cells, Metric metric, Sampling sampling) {
        return new Comparisons(cells, metric, metric::of, sampling);
    }

    /** Compares a metric that is read off each round in this way. */
    public Comparisons(List<Cell> cells, Metric metric, ToDoubleFunction<Cell.Round> figure, Sampling sampling) {
        this.metric = metric;
        this.sampling = sampling;
        for (Cell cell : cells) {
            contenders.putIfAbsent(cell.contender(), contenders.size());
            Map<Integer, Double> logs = new TreeMap<>();
            cell.rounds().stream()
                    .filter(round -> figure.applyAsDouble(round) > 0 && Double.isFinite(figure.applyAsDouble(round)))
                    .forEach(round -> logs.put(round.round(), Math.log(figure.applyAsDouble(round))));
            if (logs.size() < cell.rounds().size()) {
                incomplete.add(List.of(cell.contender(), cell.point()));
                incomplete.add(List.of(cell.contender(), cell.point().overall()));
            }
            samples.computeIfAbsent(cell.point(), absent -> new Samples(new LinkedHashMap<>(), sampling.paired()))
                    .logs()
                    .put(cell.contender(), logs);
        }
        samples.keySet().stream()
                .collect(groupingBy(Point::overall, mapping(samples::get, toList())))
                .forEach((overall, parts) -> samples.put(overall, Samples.mean(parts)));
    }

    /** Every other contender against the baseline: the overall comparisons as one family, the rest as another. */
    public List<Comparison> against(String baseline) {
        List<Comparison> all = new ArrayList<>();
        for (boolean overall : List.of(true, false)) {
            all.addAll(judge(samples.keySet().stream()
                    .filter(point -> (point.threads() == null) == overall)
                    .flatMap(point -> requireNonNull(samples.get(point)).logs().keySet().stream()
                            .sorted(Comparator.comparing(contenders::get))
                            .flatMap(contender -> pair(contender, baseline, point).stream()))
                    .toList()));
        }
        Map<List<Object>, List<Comparison>> parts = all.stream()
                .filter(each -> each.threads() != null)
                .collect(groupingBy(
                        each -> List.of(each.contender(), each.point().overall())));
        all.replaceAll(each -> each.threads() != null
                ? each
                : each.withCrossover(crosses(parts.getOrDefault(List.of(each.contender(), each.point()), List.of()))));
        return all;
    }

    /** Two intervals on opposite sides of 1 take two errors to arise by chance, so they need no correction. */
    private boolean crosses(List<Comparison> byThreads) {
        List<Interval> sure = byThreads.stream()
                .filter(each -> each.samples() >= Verdict.LEAST_SAMPLES
                        && each.verdict() != Verdict.EQUIVALENT
                        && isTrusted(each.contender(), each.baseline(), each.point()))
                .map(each -> requireNonNull(each.ratio()))
                .toList();
        return sure.stream().anyMatch(ratio -> ratio.within(0, 1))
                && sure.stream().anyMatch(ratio -> ratio.within(1, Double.POSITIVE_INFINITY));
    }

    private boolean isTrusted(String contender, String baseline, Point point) {
        return sampling.freshJvms()
                && Stream.of(contender, baseline)
                        .noneMatch(label ->
                                sampling.untrusted().contains(label) || incomplete.contains(List.of(label, point)));
    }

    /** The candidates at a point from fastest to slowest, as measured. */
    List<String> ranked(Point point, Collection<String> candidates) {
        Samples at = requireNonNull(samples.get(point));
        return candidates.stream()
                .filter(contender -> !at.of(contender).isEmpty())
                .sorted(Comparator.comparingDouble(
                        contender -> -Difference.ofMean(at.values(contender)).mean()))
                .toList();
    }

    /** The leader against each of the others. It was picked by its result, so the family is every pair. */
    List<Comparison> ofLeader(Point point, List<String> ranked) {
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < ranked.size(); i++) {
            for (String slower : ranked.subList(i + 1, ranked.size())) {
                pair(ranked.get(i), slower, point).ifPresent(pairs::add);
            }
        }
        return judge(pairs).stream()
                .filter(comparison -> comparison.contender().equals(ranked.get(0)))
                .toList();
    }

    /** The difference behind a comparison, unless some round lacks the figure. */
    public Optional<Difference> difference(String contender, String baseline, Point point) {
        return isTrusted(contender, baseline, point)
                ? pair(contender, baseline, point).map(Pair::difference)
                : Optional.empty();
    }

    public Set<Point> points() {
        return samples.keySet();
    }

    private Optional<Pair> pair(String contender, String baseline, Point point) {
        if (contender.equals(baseline)) {
            return Optional.empty();
        }
        Samples at = requireNonNull(samples.get(point));
        return (baseline.equals(sampling.copied())
                        ? at.compare(contender, baseline, Manifest.CONTROL)
                        : at.compare(contender, baseline))
                .map(difference -> new Pair(contender, baseline, point, difference));
    }

    private List<Comparison> judge(List<Pair> family) {
        List<Verdict> verdicts =
                Verdict.ofFamily(family.stream().map(Pair::difference).toList(), sampling.alpha());
        double alpha = sampling.alpha()
                / Math.max(
                        1,
                        verdicts.stream().filter(verdict -> !verdict.differs()).count());
        List<Comparison> judged = new ArrayList<>();
        for (int i = 0; i < family.size(); i++) {
            Pair pair = family.get(i);
            boolean trusted = isTrusted(pair.contender, pair.baseline, pair.point);
            Verdict verdict = trusted ? verdicts.get(i) : Verdict.INCONCLUSIVE;
            Integer more = trusted && verdict == Verdict.INCONCLUSIVE ? pair.difference.moreRounds(alpha) : null;
            judged.add(new Comparison(
                    pair.contender,
                    pair.baseline,
                    pair.point,
                    metric,
                    sampling.freshJvms()
                            ? pair.difference.ratio(sampling.alpha())
                            : Interval.point(Math.exp(pair.difference.mean())),
                    metric.isCost() ? verdict.ofCost() : verdict,
                    pair.difference.samples(),
                    more,
                    null,
                    null));
        }
        return judged;
    }

    /** Names the samples in which no call succeeded. A sample is called by this noun. */
    public static Optional<Warning> idleSamples(List<Cell> cells, String noun) {
        List<String> idle = cells.stream()
                .flatMap(cell -> cell.rounds().stream()
                        .filter(round -> round.speed() == 0)
                        .map(round -> noun + " " + round.round() + " of " + cell.contender()
                                + (cell.threads() == null ? "" : " at " + Numbers.count(cell.threads(), "thread"))))
                .distinct()
                .toList();
        return idle.isEmpty()
                ? Optional.empty()
                : Optional.of(new Warning(
                        Warning.Kind.NO_WORK,
                        "Nothing was done in " + Numbers.shortList(idle)
                                + ". No verdict rests on those measurements: find out why, and measure them again."));
    }
}
