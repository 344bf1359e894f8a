package dev.pgduel.analysis.report;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.CostMetric;
import dev.pgduel.analysis.summary.ErrorCause;
import dev.pgduel.analysis.summary.Latency;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.Turn;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Ranks contenders by their p99 at a fixed rate, where all that keep up have the same rate. */
record LatencyStandings(StoredRun run, Summary summary) implements Standings {
    @Override
    public String title() {
        return "Lowest p99";
    }

    @Override
    public List<Point> points() {
        return summary.cells().stream()
                .map(Cell::point)
                .distinct()
                .sorted(Point.ORDER)
                .toList();
    }

    @Override
    public List<String> findings() {
        return List.of();
    }

    @Override
    public List<String> notes(List<List<Standing>> columns) {
        return List.of("Verdicts are against " + summary.baseline() + ". The control is a second copy of "
                + run.manifest().baseline() + ".");
    }

    @Override
    public Stream<Integer> moreRounds(Set<String> rivals) {
        return summary.costs().stream()
                .filter(each ->
                        each.metric() == CostMetric.P99 && each.threads() != null && rivals.contains(each.contender()))
                .flatMap(each -> Stream.ofNullable(each.moreRounds()));
    }

    @Override
    public String latencyNote() {
        return run.manifest().command() == RunKind.HTTP
                ? "The load was a fixed rate. JMeter times a request from when it is sent, so any wait for one of its threads is left out."
                : "The load was a fixed rate, and latency counts from each call's intended start.";
    }

    @Override
    public Optional<Standing> of(Manifest.Entry entry, Point point) {
        return summary.cells().stream()
                .filter(cell ->
                        cell.contender().equals(entry.label()) && cell.point().equals(point))
                .findFirst()
                .map(this::of);
    }

    private Standing of(Cell cell) {
        List<Turn> turns = run.turns().stream()
                .filter(turn -> turn.contender().equals(cell.contender())
                        && turn.point().equals(cell.point()))
                .toList();
        long dropped = ErrorCause.count(turns, ErrorCause::isDropped).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        Latency latency = cell.figures().latency();
        Double tail = cell.figures().tailMicros();
        double[] tails = cell.rounds().stream()
                .mapToDouble(CostMetric.P99::of)
                .filter(micros -> micros > 0)
                .toArray();
        List<String> remarks = new ArrayList<>();
        if (tail == null) {
            remarks.add("too few calls for a p99");
        }
        summary.cost(cell.contender(), cell.point(), CostMetric.P99)
                .filter(each -> each.samples() >= Verdict.LEAST_SAMPLES)
                .ifPresent(each -> remarks.add(each.verdict().toString()));
        Optional.ofNullable(latency.meanMicros()).ifPresent(mean -> remarks.add("mean " + Numbers.time(mean)));
        Optional.ofNullable(cell.figures().cost().cpuMicrosPerCall())
                .ifPresent(cpu -> remarks.add(Numbers.time(cpu) + " of CPU a call"
                        + Standing.cpuGap(summary, cell.contender(), cell.point())
                                .map(gap -> ", " + gap)
                                .orElse("")));
        remarks.add(dropped == 0 ? "no call dropped" : Numbers.count(dropped, "call") + " dropped");

        // A call that was lost has no latency, so whoever lost some ranks below all who lost none.
        double rank =
                (dropped > 0 ? 1e12 : 0) + (tail != null ? tail : 1e9 + requireNonNullElse(latency.meanMicros(), 1e9));
        return new Standing(
                cell.contender(),
                rank,
                tail == null ? "-" : Numbers.time(tail),
                tails.length < Verdict.LEAST_SAMPLES ? "" : Standing.margin(Interval.ofSamples(tails)),
                dropped == 0 ? "" : "(" + Numbers.plain((double) dropped) + " lost)",
                remarks);
    }
}
