package dev.pgduel.results.summary;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Checks the short turns of a closed loop against its long ones. Every turn starts with all connections free, so short ones
 * overstate the rate where a few calls are far slower than the rest.
 */
final class TurnAgreement {
    /** A smaller gap is not worth the precision that is lost with the short turns. */
    private static final double LEAST_GAP = Math.log(1.1);

    private static final double ALPHA = 0.05;

    private TurnAgreement() {}

    /** The logarithm of a cell's rate in short turns over that in long ones, in each round. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Gaps(Point point, double[] byRound) {}

    /**
     * Returns the points at which some contender's short turns overstate its rate in every round, and by more than the noise
     * explains. One long turn is noisy and a run has many cells, so the noise is pooled over them, and the test has Bonferroni's
     * correction.
     */
    static Set<Point> overstated(List<Turn> turns) {
        List<Gaps> cells =
                turns.stream().collect(groupingBy(turn -> List.of(turn.contender(), turn.point()))).values().stream()
                        .map(TurnAgreement::gaps)
                        .filter(cell -> cell.byRound.length > 1)
                        .toList();
        if (cells.isEmpty()) {
            return Set.of();
        }
        int freedom = cells.stream().mapToInt(cell -> cell.byRound.length - 1).sum();
        double variance = cells.stream()
                        .mapToDouble(cell -> StatUtils.variance(cell.byRound) * (cell.byRound.length - 1))
                        .sum()
                / freedom;
        double critical = new TDistribution(freedom).inverseCumulativeProbability(1 - ALPHA / cells.size());
        return cells.stream()
                .filter(cell -> StatUtils.min(cell.byRound) > LEAST_GAP
                        && StatUtils.mean(cell.byRound) > critical * Math.sqrt(variance / cell.byRound.length))
                .map(Gaps::point)
                .collect(toCollection(() -> new TreeSet<>(Point.ORDER)));
    }

    private static Gaps gaps(List<Turn> cell) {
        return new Gaps(
                cell.get(0).point(),
                cell.stream().collect(groupingBy(Turn::round)).values().stream()
                        .mapToDouble(round -> Math.log(rate(round, Turn.Kind.SHORT) / rate(round, Turn.Kind.LONG)))
                        .filter(Double::isFinite)
                        .toArray());
    }

    private static double rate(List<Turn> turns, Turn.Kind kind) {
        return turns.stream()
                .filter(turn -> turn.kind() == kind)
                .mapToDouble(Turn::perSecond)
                .average()
                .orElse(Double.NaN);
    }
}
