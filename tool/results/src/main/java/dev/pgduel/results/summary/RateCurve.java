package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.averagingDouble;
import static java.util.stream.Collectors.groupingBy;

import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The shape of one contender's rate over the thread counts. All thread counts of a round share that round's JVM and the
 * machine's speed, which move the whole curve up or down and say nothing of its shape. So each round is scaled to the
 * contender's mean over all rounds, and only the scatter that is left makes the interval.
 */
public final class RateCurve {
    /**
     * The rate at one thread count.
     *
     * @param rounds each round's rate there, after scaling
     */
    public record Place(int threads, Interval perSecond, List<Double> rounds) {}

    private RateCurve() {}

    /** Takes one contender's cells under one set of conditions. Unless their rounds were played together, nothing is scaled. */
    public static List<Place> of(List<Cell> all, boolean playedTogether) {
        List<Cell> cells = all.stream()
                .filter(cell -> cell.threads() != null && cell.perSecond() != null)
                .toList();
        boolean scales = playedTogether && cells.stream().allMatch(cell -> cell.mean(Metric.RATE) != null);
        Map<Integer, Double> levels = cells.stream()
                .flatMap(cell -> cell.rounds().stream())
                .collect(groupingBy(Cell.Round::round, averagingDouble(round -> scales ? Math.log(round.speed()) : 0)));
        double mean = levels.values().stream().collect(averagingDouble(Double::doubleValue));
        return cells.stream()
                .map(cell -> {
                    double[] rates = cell.rounds().stream()
                            .mapToDouble(
                                    round -> round.speed() * Math.exp(mean - requireNonNull(levels.get(round.round()))))
                            .toArray();
                    Interval own = requireNonNull(cell.perSecond());
                    // An interval from two rounds is so wide that it would flatten every curve beside it.
                    Interval shown = rates.length < Verdict.LEAST_SAMPLES || own.high() == null
                            ? Interval.point(own.estimate())
                            : scales ? Interval.ofSamples(rates) : own;
                    return new Place(
                            requireNonNull(cell.threads()),
                            shown,
                            Arrays.stream(rates).boxed().toList());
                })
                .toList();
    }
}
