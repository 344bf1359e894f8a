package dev.pgduel.report.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.pgduel.report.comparison.RatioText;
import dev.pgduel.report.comparison.Sentences;
import dev.pgduel.report.document.Table;
import dev.pgduel.report.facts.RunFacts;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Limit;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Starvation;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** Ranks contenders by their rate over the baseline's. */
record RateRanking(Manifest manifest, Summary summary, String title) implements Ranking {
    /** A row with more ratios than this has no room for their margins. */
    private static final int MOST_WITH_MARGINS = 6;

    /** The pool of HikariCP and of r2dbc-pool as they are shipped. */
    private static final int USUAL_POOL = 10;

    @Override
    public List<Table.Heading> headings() {
        List<Point> loads = loads(points().get(0));
        return loads.size() == 1
                ? List.of(new Table.Heading("", true))
                : Stream.concat(
                                Stream.of("overall"),
                                loads.stream().map(load -> Numbers.count(requireNonNull(load.threads()), "thread")))
                        .map(text -> new Table.Heading(text, true))
                        .toList();
    }

    /** The two loads whose ratios are shown: the thread count that is nearest to the size of the pool, and the most of all. They may be one. */
    private List<Point> loads(Point conditions) {
        List<Point> all = summary.cells().stream()
                .map(Cell::point)
                .filter(point -> point.overall().equals(conditions))
                .distinct()
                .sorted(Point.ORDER)
                .toList();
        Point busiest = all.get(all.size() - 1);
        int pool = requireNonNullElse(conditions.pool(), USUAL_POOL);
        ToDoubleFunction<Point> distance = point -> Math.max(pool, requireNonNull(point.threads()))
                / (double) Math.min(pool, requireNonNull(point.threads()));
        Point fitting = all.stream()
                .filter(point -> !point.equals(busiest))
                .reduce((fewer, more) -> distance.applyAsDouble(fewer) < distance.applyAsDouble(more) ? fewer : more)
                .orElse(busiest);
        return Stream.of(fitting, busiest).distinct().toList();
    }

    @Override
    public List<Point> points() {
        return summary.conditions();
    }

    @Override
    public Optional<Standing> of(Manifest.Entry entry, Point conditions) {
        List<Cell> cells = summary.cellsOf(entry.label(), conditions);
        Optional<Comparison> compared = summary.comparison(entry.label(), conditions);
        if (cells.isEmpty() || entry.label().equals(Manifest.CONTROL)) {
            return Optional.empty();
        }
        List<String> remarks = new ArrayList<>();
        if (entry.name().matches("pgjdbc|spring-jdbc") && RunFacts.usesHikari(entry)) {
            remarks.add("with HikariCP");
        }
        if (entry.name().equals(Manifest.NO_DATABASE)) {
            remarks.add("with no database, as a ceiling");
        }
        boolean isBaseline = entry.label().equals(summary.baseline());
        if (isBaseline) {
            remarks.add(absolute(cells));
        } else if (compared.isEmpty()) {
            return Optional.of(new Standing(
                    entry.label(),
                    Double.POSITIVE_INFINITY,
                    Collections.nCopies(headings().size(), "-"),
                    "-",
                    List.of("no round to compare")));
        } else {
            verdict(compared.get()).ifPresent(remarks::add);
        }
        cpu(entry, conditions, cells).ifPresent(remarks::add);
        if (Starvation.worst(cells).isPresent()) {
            remarks.add("starves some threads");
        }
        if (entry.pipelined()) {
            remarks.add("a slow query delays the rest");
        }
        if (isBaseline) {
            return Optional.of(new Standing(
                    entry.label(), -1, Collections.nCopies(headings().size(), "1"), "1", remarks));
        }
        Comparison overall = compared.orElseThrow();
        List<Point> loads = loads(conditions);
        List<String> figures = new ArrayList<>(List.of(figure(entry, conditions, true)));
        if (loads.size() > 1) {
            loads.forEach(load -> figures.add(figure(entry, load, true)));
        }
        String brief = loads.stream()
                .map(load -> figure(entry, load, loads.size() * points().size() <= MOST_WITH_MARGINS))
                .collect(joining(", "));
        return Optional.of(new Standing(
                entry.label(),
                -requireNonNull(overall.ratio()).estimate(),
                figures,
                brief + (overall.verdict() == Verdict.INCONCLUSIVE && !overall.dependsOnLoad() ? " unsure" : ""),
                remarks));
    }

    private String figure(Manifest.Entry entry, Point point, boolean withMargin) {
        return summary.comparison(entry.label(), point)
                .map(Comparison::ratio)
                .map(ratio ->
                        (RatioText.speed(ratio.estimate()) + " " + (withMargin ? RatioText.margin(ratio) : "")).strip())
                .orElse("-");
    }

    /** The baseline's own figures, at its most threads. */
    private String absolute(List<Cell> cells) {
        Cell busiest = cells.get(cells.size() - 1);
        Double tail =
                summary.load().costs().contains(Metric.P99) ? busiest.figures().tailMicros() : null;
        return (busiest.perSecond() == null
                        ? "no calls"
                        : Numbers.rounded(busiest.perSecond().estimate()) + " calls/s")
                + (tail == null ? "" : ", p99 " + Numbers.time(tail))
                + " at " + Numbers.count(requireNonNull(busiest.threads()), "thread");
    }

    private Optional<String> verdict(Comparison overall) {
        if (overall.dependsOnLoad()) {
            return Optional.of(overall.inWords());
        }
        return Optional.of(overall.verdict())
                .filter(verdict -> !verdict.differs() && overall.samples() >= Verdict.LEAST_SAMPLES)
                .map(Verdict::toString);
    }

    /** Behind HTTP the rate often cannot tell the stacks apart, so each one's CPU is given whatever its verdict. */
    private Optional<String> cpu(Manifest.Entry entry, Point conditions, List<Cell> cells) {
        Optional<String> gap = summary.cost(entry.label(), conditions, Metric.CPU)
                .filter(each -> each.verdict().differs())
                .map(Comparison::ratio)
                .map(Interval::estimate)
                .map(ratio -> ratio >= 3
                        ? Math.round(ratio) + " times as much"
                        : Numbers.roundPercent(Math.abs(ratio - 1)) + (ratio < 1 ? " less" : " more"));
        if (manifest.command() != RunKind.HTTP) {
            return gap.map(words -> words + " CPU");
        }
        double[] micros = cells.stream()
                .map(cell -> cell.figures().cost().cpuMicrosPerCall())
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .toArray();
        return micros.length == 0
                ? Optional.empty()
                : Optional.of(Numbers.time(StatUtils.geometricMean(micros)) + " of CPU a request"
                        + gap.map(words -> ", " + words).orElse(""));
    }

    @Override
    public List<String> findings() {
        return new Sentences(summary).winners();
    }

    /** Where the conditions lead to different choices, the sentence names the first, which is the usual one. */
    @Override
    public Optional<String> choice() {
        List<Optional<String>> each = points().stream()
                .map(conditions -> new Choice(summary).at(loads(conditions)))
                .toList();
        boolean differsInDelay =
                !points().get(0).hasDelay() && points().stream().anyMatch(Point::hasDelay);
        String opening = each.stream().distinct().count() == 1
                ? "For speed, "
                : "For speed with " + (differsInDelay ? "no delay, " : "")
                        + points().get(0).conditions() + ", ";
        return each.get(0)
                .filter(any -> summary.labels().stream().filter(this::isRival).count() > 1)
                .map(opening::concat);
    }

    @Override
    public List<String> notes(List<List<Standing>> columns) {
        return List.of(
                columns.size() > 1 ? legend() : overallNote(),
                dependsOnCores(),
                fastCalls(),
                manifest.command() == RunKind.HTTP && columns.size() == 1 ? limits() : "",
                noise());
    }

    @Override
    public Stream<Integer> moreRounds(Set<String> rivals) {
        return overall()
                .filter(each -> rivals.contains(each.contender()) && !each.dependsOnLoad())
                .flatMap(each -> Stream.ofNullable(each.moreRounds()));
    }

    @Override
    public String latencyNote() {
        return summary.load().target().isPresent()
                ? "Latency is that of the highest rate that held, and counts from each call's intended start."
                : "The load was a closed loop: a slow reply holds back the next call, so a service's users would see a longer tail.";
    }

    private Stream<Comparison> overall() {
        return summary.comparisons().stream().filter(each -> each.threads() == null);
    }

    private boolean isRival(String label) {
        return manifest.progress().contenders().stream()
                .anyMatch(entry -> entry.label().equals(label) && entry.isRival());
    }

    private String overallNote() {
        long counts = summary.cells().stream().map(Cell::threads).distinct().count();
        return counts > 2 ? "The overall ratio is the mean over all " + counts + " thread counts." : "";
    }

    private String legend() {
        List<String> pairs = points().stream()
                .map(this::loads)
                .filter(loads -> loads.size() > 1)
                .map(loads -> loads.get(0).threads() + " and " + loads.get(1).threads())
                .distinct()
                .toList();
        return ((manifest.progress().contenders().stream().anyMatch(RunFacts::usesHikari)
                                ? "pgjdbc's pool is HikariCP. "
                                : "")
                        + (pairs.isEmpty()
                                ? ""
                                : pairs.size() == 1
                                        ? "The two ratios are those at " + pairs.get(0) + " threads. "
                                        : "The two ratios are those at the pool's size and at the most threads. ")
                        + (summary.contenders().stream().anyMatch(Summary.Footprint::pipelined)
                                ? "With pipelining, one slow query delays all those behind it."
                                : ""))
                .strip();
    }

    /** An inconclusive verdict on one side says nothing about the cores. */
    private String dependsOnCores() {
        if (points().stream().map(Point::cores).distinct().count() < 2
                || manifest.progress().rounds() < Verdict.LEAST_SAMPLES) {
            return "";
        }
        List<String> changes = overall()
                .filter(split -> split.cores() == Cores.SPLIT && isRival(split.contender()))
                .flatMap(split -> summary
                        .comparison(split.contender(), split.point().withCores(Cores.SHARED))
                        .map(shared -> List.of(split.inWords(), shared.inWords()))
                        .filter(words ->
                                !words.get(0).equals(words.get(1)) && !words.contains(Verdict.INCONCLUSIVE.toString()))
                        .map(words ->
                                split.contender() + " (split: " + words.get(0) + "; shared: " + words.get(1) + ")")
                        .stream())
                .distinct()
                .toList();
        return changes.isEmpty()
                ? "No verdict is shown to change when the database shares the cores."
                : "Sharing the cores with the database changes the verdict on " + Numbers.list(changes) + ".";
    }

    /** For the mixed workload, what the slow calls cost the others, at the most threads. */
    private String fastCalls() {
        Point conditions = points().get(0);
        List<String> tails = summary.labels().stream()
                .flatMap(label -> summary.cellsOf(label, conditions).stream().reduce((fewer, more) -> more).stream())
                .flatMap(cell -> Stream.ofNullable(cell.figures().fastP99Micros())
                        .map(tail -> cell.contender() + " " + Numbers.time(tail)))
                .toList();
        return tails.isEmpty()
                ? ""
                : "The fast calls' own p99 at the most threads"
                        + (points().size() > 1 ? ", with " + conditions.conditions() : "") + ": "
                        + String.join("; ", tails) + ".";
    }

    /** The control's widest miss, if the figures are against the run's own baseline. */
    private String noise() {
        return overall()
                .filter(each -> each.contender().equals(Manifest.CONTROL)
                        && each.baseline().equals(manifest.baseline()))
                .map(each -> requireNonNull(each.ratio()))
                .filter(ratio -> ratio.low() != null)
                .max(Comparator.comparingDouble(ratio -> Math.abs(Math.log(ratio.estimate()))))
                .map(ratio -> "A second copy of " + manifest.baseline() + " ran at " + RatioText.times(ratio)
                        + ", which is the noise.")
                .orElse("");
    }

    /** Names the part that limited each stack at the most threads. */
    private String limits() {
        Map<String, List<String>> byPart = requireNonNull(summary.causes()).limits().stream()
                .filter(limit -> isRival(limit.contender()))
                .collect(groupingBy(
                        limit -> name(limit.layer()), LinkedHashMap::new, mapping(Limit::contender, toList())));
        return byPart.isEmpty()
                ? ""
                : byPart.entrySet().stream()
                        .map(each ->
                                each.getKey() + (byPart.size() == 1 ? "" : " for " + Numbers.list(each.getValue())))
                        .collect(joining(", and by ", "The rate was limited by ", "."));
    }

    private static String name(Limit.Part part) {
        return switch (part) {
            case CLIENT -> "the echo server's CPU";
            case SERVER -> "PostgreSQL";
            case JMETER -> "JMeter";
            case POOL, NETWORK -> "the " + part;
        };
    }
}
