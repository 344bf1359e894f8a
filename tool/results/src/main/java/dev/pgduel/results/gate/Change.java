package dev.pgduel.results.gate;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.stats.Difference;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparisons;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.Trust;
import dev.pgduel.results.text.Numbers;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cell that both the old and the new results have.
 *
 * @param paired for two contenders of one run, the comparisons of each figure. Separate runs have none, and take Welch's test.
 * @param floors for a run, the comparisons of the p99 with the p50 in its place where a contender's round has none
 */
public record Change(
        Side old,
        Cell before,
        Side fresh,
        Cell cell,
        Map<Metric, Comparisons> paired,
        @Nullable Comparisons floors) {
    public static final String LOST = "the new side lacks it. Measure it there, or remove it from the old";
    /** JMeter times in whole milliseconds, so a latency of 0 is under one, and a change from it has no ratio. */
    private static final double LEAST_JTL_MICROS = 1_000;

    public String name() {
        return isPaired() && old.summary().conditions().size() == 1
                ? cell.contender()
                        + (isOverall() ? " overall" : " at " + Numbers.count(requireNonNull(cell.threads()), "thread"))
                : nameOf(cell);
    }

    /** Why its rounds cannot be judged, if they cannot. */
    public Optional<String> obstacle() {
        return obstacle(isPaired() ? "baseline's" : "old", old, before)
                .or(() -> obstacle(isPaired() ? "contender's" : "new", fresh, cell));
    }

    boolean isPaired() {
        return !paired.isEmpty();
    }

    /** True if this is the change at one of a run's several thread counts. */
    public boolean isPart() {
        return isPaired()
                && !isOverall()
                && fresh.summary()
                                .cellsOf(cell.contender(), cell.point().overall())
                                .size()
                        > 1;
    }

    /** True if more rounds cannot make this comparison valid. */
    boolean isSpoilt() {
        return Stream.concat(old.doubt(before).stream(), fresh.doubt(cell).stream())
                .anyMatch(doubt -> !doubt.mayPass());
    }

    /** The limits that apply to this change. A default limit applies only if the change has its figure. */
    public Map<Metric, Double> limited(Limits limits) {
        Map<Metric, Double> shares = new EnumMap<>(limits.shares());
        // A search's latency is that of whichever rate it ended at, and a time's own inverse is its rate.
        boolean searched = !fresh.summary().load().costs().contains(Metric.P50);
        if (!limits.named()
                && (searched || cell.perSecond() == null || of(Metric.MEAN).isEmpty())) {
            shares.remove(Metric.MEAN);
        }
        if (!countsErrors()) {
            shares.remove(Metric.ERRORS);
        }
        return shares;
    }

    /** Why a figure cannot be compared, where some sample lacks it. */
    String lack(Metric figure) {
        if (figure.isPercentile() && fresh.summary().has(Warning.Kind.STARVED_CALLERS)) {
            return "a pool starved some callers, which would flatter its " + figure.title()
                    + ". Give --rate, or no more --threads than --pool";
        }
        return "some samples have no " + figure.title()
                + (!figure.isPercentile()
                        ? ""
                        : fresh.summary().source().matches("http|jtl")
                                ? ", too few calls for one, or one too short for JMeter's clock. Measure for longer, or leave out that limit"
                                : ", or too few calls for one. Give a longer --turn, or leave out that limit")
                + (figure.isPercentile() ? "" : ". Leave out that limit");
    }

    /** A lower bound on the growth of the p99, for a new side that made too few calls to have one. It uses that side's p50. */
    Optional<Difference> floorOf(Metric figure) {
        return floors == null || figure != Metric.P99
                ? Optional.empty()
                : floors.difference(cell.contender(), before.contender(), cell.point());
    }

    /** True if this is the change over all the thread counts of a run. */
    boolean isOverall() {
        return isPaired() && cell.threads() == null;
    }

    private static Optional<String> obstacle(String which, Side side, Cell cell) {
        Optional<Trust.Doubt> doubt = side.doubt(cell);
        if (doubt.isPresent()) {
            return Optional.of("the " + which + " run cannot be trusted: " + doubt.get().reason);
        }
        if (!idleRounds(side, cell).isEmpty()) {
            return Optional.of("no call succeeded in some of the " + which + " samples. Measure those again");
        }
        return cell.rounds().size() < Verdict.LEAST_SAMPLES
                ? Optional.of("the " + which + " side has too few samples: "
                        + cell.rounds().size() + " of the " + Verdict.LEAST_SAMPLES + " " + side.samples()
                        + " that it needs")
                : Optional.empty();
    }

    /** The new samples in which no call succeeded, where all the old ones had some that did. */
    public List<Integer> newlyIdleRounds() {
        return idleRounds(old, before).isEmpty() ? idleRounds(fresh, cell) : List.of();
    }

    private static List<Integer> idleRounds(Side side, Cell cell) {
        return cell.rounds().stream()
                .filter(round -> side.figure(Metric.RATE).applyAsDouble(round) <= 0)
                .map(Cell.Round::round)
                .toList();
    }

    /** The new figure over the old, or nothing if a sample lacks it. */
    public Optional<Difference> of(Metric figure) {
        if (isPaired()) {
            return requireNonNull(paired.get(figure)).difference(cell.contender(), before.contender(), cell.point());
        }
        double[] earlier = values(old, before, figure);
        double[] later = values(fresh, cell, figure);
        return DoubleStream.concat(Arrays.stream(earlier), Arrays.stream(later)).allMatch(value -> value > 0)
                        && earlier.length > 0
                        && later.length > 0
                ? Optional.of(Difference.welch(
                        Arrays.stream(later).map(Math::log).toArray(),
                        Arrays.stream(earlier).map(Math::log).toArray()))
                : Optional.empty();
    }

    private static double[] values(Side side, Cell cell, Metric figure) {
        boolean coarse = (figure == Metric.MEAN || figure.isPercentile())
                && side.summary().source().equals("jtl");
        return cell.rounds().stream()
                .mapToDouble(side.figure(figure))
                .map(value -> coarse ? Math.max(value, LEAST_JTL_MICROS) : value)
                .toArray();
    }

    /** The new speed over the old, for the report. Where it cannot be judged, it has no interval. */
    public Difference speed() {
        ToDoubleBiFunction<Side, Cell> mean = (side, of) -> Math.max(
                1e-9, Arrays.stream(values(side, of, Metric.RATE)).average().orElse(0));
        Optional<Difference> found = of(Metric.RATE);
        boolean trusted = old.doubt(before).isEmpty() && fresh.doubt(cell).isEmpty();
        return found.filter(difference -> trusted)
                .orElseGet(() -> new Difference(
                        found.map(Difference::mean)
                                .orElseGet(() ->
                                        Math.log(mean.applyAsDouble(fresh, cell) / mean.applyAsDouble(old, before))),
                        0,
                        0,
                        0));
    }

    public boolean countsErrors() {
        return !isOverall()
                && before.figures().errors() != null
                && cell.figures().errors() != null;
    }

    /**
     * The rise in the share of calls that failed. Its error is that of the counts: errors that all fall in one round
     * are no less real, and a test on rounds would take them for noise.
     */
    public Difference errors() {
        double earlier = old.errorShare(before.figures());
        double later = fresh.errorShare(cell.figures());
        double variance = earlier * (1 - earlier) / Math.max(1, old.attempts(before.figures()))
                + later * (1 - later) / Math.max(1, fresh.attempts(cell.figures()));
        long attempts = Math.max(2, Math.min(10_000, fresh.attempts(cell.figures())));
        return new Difference(later - earlier, Math.sqrt(variance), attempts - 1, (int) attempts);
    }

    public static String nameOf(Cell cell) {
        Point point = cell.point();
        return cell.contender()
                + (point.threads() == null ? "" : " at " + Numbers.count(point.threads(), "thread"))
                + (point.conditions().isEmpty() ? "" : " with " + point.conditions());
    }
}
