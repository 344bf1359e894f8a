package dev.pgduel.analysis.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.CostMetric;
import dev.pgduel.analysis.summary.Latency;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Point;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.Turn;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Ranks contenders by their p99 at a fixed rate, where all that keep up have the same rate. */
final class LatencyStandings {
    private LatencyStandings() {}

    static Optional<Standing> of(StoredRun run, Summary summary, String label, Point point) {
        return summary.cells().stream()
                .filter(cell -> cell.contender().equals(label) && cell.point().equals(point))
                .findFirst()
                .map(cell -> of(
                        summary,
                        cell,
                        run.turns().stream()
                                .filter(turn -> turn.contender().equals(label)
                                        && turn.point().equals(point))
                                .toList()));
    }

    private static Standing of(Summary summary, Cell cell, List<Turn> turns) {
        long dropped = turns.stream()
                .flatMap(turn -> turn.errors().entrySet().stream())
                .filter(cause -> cause.getKey().startsWith("backlog"))
                .mapToLong(Map.Entry::getValue)
                .sum();
        long failed = requireNonNull(cell.figures().errors()) - dropped;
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
        if (failed > 0) {
            remarks.add(Numbers.plain((double) failed) + " failed");
        }
        // A call that was lost has no latency, so whoever lost some ranks below all who lost none.
        double rank = (dropped + failed > 0 ? 1e12 : 0)
                + (tail != null ? tail : 1e9 + requireNonNullElse(latency.meanMicros(), 1e9));
        return new Standing(
                cell.contender(),
                rank,
                tail == null ? "-" : Numbers.time(tail),
                tails.length < Verdict.LEAST_SAMPLES ? "" : Standing.margin(Interval.ofSamples(tails)),
                dropped + failed == 0 ? "" : "(" + Numbers.plain((double) (dropped + failed)) + " lost)",
                remarks);
    }
}
