package dev.pgduel.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Comparison;
import dev.pgduel.analysis.summary.Starvation;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** Ranks contenders by their rate over the baseline's. */
final class RateStandings {
    private final Manifest manifest;
    private final Summary summary;

    RateStandings(StoredRun run, Summary summary) {
        this.manifest = run.manifest();
        this.summary = summary;
    }

    Optional<Standing> of(Manifest.Entry entry, Point conditions) {
        List<Cell> cells = summary.cellsOf(entry.label(), conditions);
        Optional<Comparison> compared = summary.comparison(entry.label(), conditions);
        if (cells.isEmpty()) {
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
            return Optional.of(
                    new Standing(entry.label(), Double.POSITIVE_INFINITY, "-", "", "", List.of("no round to compare")));
        } else {
            verdict(compared.get()).ifPresent(remarks::add);
        }
        cpu(entry, conditions, cells, compared).ifPresent(remarks::add);
        boolean starves = Starvation.worst(cells).isPresent();
        if (starves) {
            remarks.add("starves some callers");
        }
        if (entry.pipelined()) {
            remarks.add("one slow query delays all those behind it");
        }
        if (isBaseline) {
            return Optional.of(new Standing(entry.label(), -1, "1", "", starves ? "!" : "", remarks));
        }
        Comparison overall = compared.orElseThrow();
        Interval ratio = requireNonNull(overall.ratio());
        if (overall.dependsOnLoad()) {
            return Optional.of(new Standing(entry.label(), -ratio.estimate(), "", "", "by load", remarks));
        }

        String caveat = (overall.verdict() == Verdict.INCONCLUSIVE ? "?" : "") + (starves ? "!" : "");
        return Optional.of(new Standing(
                entry.label(),
                -ratio.estimate(),
                Standing.times(ratio.estimate()),
                Standing.margin(ratio),
                caveat,
                remarks));
    }

    /** The baseline's own figures, at its most threads. */
    private String absolute(List<Cell> cells) {
        Cell busiest = cells.get(cells.size() - 1);
        Double tail = manifest.p99TargetMicros() == null ? busiest.figures().tailMicros() : null;
        return (busiest.perSecond() == null
                        ? "no calls"
                        : Numbers.rounded(busiest.perSecond().estimate()) + " calls/s")
                + (tail == null ? "" : " and a p99 of " + Numbers.time(tail))
                + " at " + Numbers.count(requireNonNull(busiest.threads()), "thread");
    }

    private Optional<String> verdict(Comparison overall) {
        if (overall.dependsOnLoad()) {
            Comparator<Comparison> byRatio = Comparator.comparingDouble(
                    each -> requireNonNull(each.ratio()).estimate());
            List<Comparison> parts = summary.comparisons().stream()
                    .filter(each -> each.isPartOf(overall))
                    .toList();
            List<String> ends = Stream.of(Collections.min(parts, byRatio), Collections.max(parts, byRatio))
                    .sorted(Comparator.comparing(Comparison::point, Point.ORDER))
                    .map(each -> Standing.times(requireNonNull(each.ratio()).estimate()) + " at " + each.threads())
                    .toList();
            return Optional.of("depends on load: " + ends.get(0) + " threads, " + ends.get(1));
        }
        return Optional.of(overall.verdict())
                .filter(verdict -> !verdict.differs() && overall.samples() >= Verdict.LEAST_SAMPLES)
                .map(Verdict::toString);
    }

    /** Behind HTTP the rate often cannot tell the stacks apart, so each one's CPU is given whatever its verdict. */
    private Optional<String> cpu(
            Manifest.Entry entry, Point conditions, List<Cell> cells, Optional<Comparison> compared) {
        Optional<String> gap = Standing.cpuGap(summary, entry.label(), conditions);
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
}
