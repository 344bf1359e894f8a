package dev.pgduel.report.rounds;

import static java.util.Objects.requireNonNull;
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
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** Ranks contenders by their rate over the baseline's. */
record RateRanking(Manifest manifest, Summary summary, String title) implements Ranking {
    @Override
    public List<Table.Heading> headings() {
        return Collections.nCopies(2, new Table.Heading("", true));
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
                    entry.label(), Double.POSITIVE_INFINITY, List.of("-", ""), "-", List.of("no round to compare")));
        } else {
            verdict(compared.get()).ifPresent(remarks::add);
        }
        cpu(entry, conditions, cells, compared).ifPresent(remarks::add);
        if (Starvation.worst(cells).isPresent()) {
            remarks.add("some threads hardly got a connection");
        }
        if (entry.pipelined()) {
            remarks.add("one slow query delays all those behind it");
        }
        if (isBaseline) {
            return Optional.of(new Standing(entry.label(), -1, List.of("1", ""), "1", remarks));
        }
        Comparison overall = compared.orElseThrow();
        Interval ratio = requireNonNull(overall.ratio());
        if (overall.dependsOnLoad()) {
            return Optional.of(new Standing(
                    entry.label(), -ratio.estimate(), List.of("", ""), byLoad(overall, namesThreads()), remarks));
        }
        String caveat = overall.verdict() == Verdict.INCONCLUSIVE ? "unsure" : "";
        return Optional.of(new Standing(
                entry.label(),
                -ratio.estimate(),
                List.of(RatioText.speed(ratio.estimate()), RatioText.margin(ratio)),
                ((RatioText.speed(ratio.estimate()) + " " + RatioText.margin(ratio)).strip() + " " + caveat).strip(),
                remarks));
    }

    /** The baseline's own figures, at its most threads. */
    private String absolute(List<Cell> cells) {
        Cell busiest = cells.get(cells.size() - 1);
        Double tail =
                summary.load().costs().contains(Metric.P99) ? busiest.figures().tailMicros() : null;
        return (busiest.perSecond() == null
                        ? "no calls"
                        : Numbers.rounded(busiest.perSecond().estimate()) + " calls/s")
                + (tail == null ? "" : " and a p99 of " + Numbers.time(tail))
                + " at " + Numbers.count(requireNonNull(busiest.threads()), "thread");
    }

    /** Whether the table has room to name the thread counts of a ratio that depends on load. */
    private boolean namesThreads() {
        return points().size() <= 2;
    }

    /** Its lowest and its highest ratio, in the order of their thread counts. */
    private String byLoad(Comparison overall, boolean withThreads) {
        Comparator<Comparison> byRatio =
                Comparator.comparingDouble(each -> requireNonNull(each.ratio()).estimate());
        List<Comparison> parts = summary.comparisons().stream()
                .filter(each -> each.isPartOf(overall))
                .toList();
        return Stream.of(Collections.min(parts, byRatio), Collections.max(parts, byRatio))
                .sorted(Comparator.comparing(Comparison::point, Point.ORDER))
                .map(each -> RatioText.speed(requireNonNull(each.ratio()).estimate())
                        + (withThreads ? " at " + each.threads() : ""))
                .collect(joining(withThreads ? " threads, " : " to "));
    }

    private Optional<String> verdict(Comparison overall) {
        if (overall.dependsOnLoad()) {
            return Optional.of("depends on load: " + byLoad(overall, true));
        }
        return Optional.of(overall.verdict())
                .filter(verdict -> !verdict.differs() && overall.samples() >= Verdict.LEAST_SAMPLES)
                .map(Verdict::toString);
    }

    /** Behind HTTP the rate often cannot tell the stacks apart, so each one's CPU is given whatever its verdict. */
    private Optional<String> cpu(
            Manifest.Entry entry, Point conditions, List<Cell> cells, Optional<Comparison> compared) {
        Optional<String> gap = summary.cost(entry.label(), conditions, Metric.CPU)
                .filter(each -> each.verdict().differs())
                .map(Comparison::ratio)
                .map(Interval::estimate)
                .map(ratio -> ratio >= 3
                        ? Math.round(ratio) + " times as much"
                        : Numbers.roundPercent(Math.abs(ratio - 1)) + (ratio < 1 ? " less" : " more"));
        if (manifest.command() != RunKind.HTTP) {
            return gap.filter(any -> !compared.orElseThrow().dependsOnLoad()).map(words -> words + " CPU a call");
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

    @Override
    public List<String> notes(List<List<Standing>> columns) {
        return List.of(
                columns.size() > 1 ? legend() : "",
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

    private String legend() {
        boolean bareRanges = !namesThreads()
                && overall()
                        .anyMatch(each ->
                                each.dependsOnLoad() && !each.contender().equals(Manifest.CONTROL));
        return ((manifest.progress().contenders().stream().anyMatch(RunFacts::usesHikari)
                                ? "pgjdbc's pool is HikariCP. "
                                : "")
                        + (bareRanges ? "Two ratios are those at few threads and at many. " : "")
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
