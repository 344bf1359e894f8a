package dev.pgduel.results.gate;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.stats.BoundCheck;
import dev.pgduel.results.stats.Difference;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.GateResult;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.text.Numbers;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/**
 * Decides whether one figure of one contender is within a gate's limit, past it, or not yet known to be either.
 *
 * <p>The figure is turned into its excess over the limit, with a sign such that more is worse. {@link BoundCheck} then makes
 * two one-sided tests of that excess. A check passes only if it is shown to be below zero, and fails only if it is shown to
 * be above, so noise leaves it undecided. A doubt about the run also leaves it undecided.
 *
 * <p>Two cases fail without that test: a contender that served no call in some round, and one that is so much worse that no
 * warm-up or noise could explain it. The second exists because a very slow contender may never become warm, and would
 * otherwise keep the gate open until its time ran out.
 */
public record GateCheck(Change change, Metric figure, GateResult.Check result, boolean open) implements Check {
    /**
     * Warm-up and noise cannot explain a figure that is worse by these factors. The first holds for one round, and the
     * second for several.
     */
    private static final double ENORMOUS_AT_ONCE = Math.log(20);

    private static final double ENORMOUS = Math.log(3);

    public static GateCheck of(Change change, Metric figure, double limit, double familyShare) {
        if (!change.newlyIdleRounds().isEmpty()) {
            return untested(
                    change,
                    figure,
                    limit,
                    GateResult.Outcome.FAILED,
                    "no call succeeded in its sample " + Numbers.list(change.newlyIdleRounds()) + " of "
                            + change.cell().rounds().size());
        }
        boolean isErrors = figure == Metric.ERRORS;
        Optional<Difference> exact = isErrors ? Optional.of(change.errors()) : change.of(figure);
        Difference found = exact.or(() -> change.floorOf(figure)).orElse(null);
        String obstacle = change.obstacle().orElse(exact.isEmpty() ? change.lack(figure) : null);
        if (found == null) {
            return untested(change, figure, limit, GateResult.Outcome.UNDECIDED, requireNonNull(obstacle));
        }
        // Turned so that more is worse.
        int sign = figure == Metric.RATE ? -1 : 1;
        double bound = isErrors ? limit : sign * Math.log1p(sign * limit);
        Difference excess =
                new Difference(sign * found.mean() - bound, found.standardError(), found.degrees(), found.samples());
        int samples =
                Math.min(change.cell().rounds().size(), change.before().rounds().size());
        BoundCheck test = new BoundCheck(excess, samples, change.isPaired(), familyShare);

        boolean enormous = !isErrors
                && excess.mean() - (excess.samples() == 1 ? 0 : 3 * excess.standardError()) >= ENORMOUS
                && isEnormous(change);
        boolean failed = enormous || (change.obstacle().isEmpty() && test.isPast());
        boolean passed = obstacle == null
                && (test.isWithin()
                        || (isErrors && Objects.equals(change.cell().figures().errors(), 0L)));
        GateResult.Outcome outcome =
                failed ? GateResult.Outcome.FAILED : passed ? GateResult.Outcome.PASSED : GateResult.Outcome.UNDECIDED;
        boolean undecided = outcome == GateResult.Outcome.UNDECIDED;

        DoubleUnaryOperator back = value -> isErrors ? value + bound : Math.exp(sign * (value + bound));
        double estimate = back.applyAsDouble(excess.mean());
        Interval interval = samples < Verdict.LEAST_SAMPLES || (enormous && !test.isPast())
                ? Interval.point(estimate)
                : new Interval(
                        estimate,
                        back.applyAsDouble(sign > 0 ? test.least() : test.most()),
                        back.applyAsDouble(sign > 0 ? test.most() : test.least()));
        String why = undecided
                ? obstacle
                : exact.isEmpty() ? "it made too few calls for a p99, so this is its p50, which is lower" : null;
        return new GateCheck(
                change,
                figure,
                new GateResult.Check(
                        change.cell().contender(),
                        change.cell().point(),
                        figure.toString(),
                        limit,
                        outcome,
                        isErrors || (undecided && exact.isEmpty()) ? null : interval,
                        isErrors ? interval : null,
                        why,
                        undecided && obstacle == null ? test.moreSamples() : null),
                undecided && (samples < Verdict.LEAST_SAMPLES || (exact.isPresent() && !change.isSpoilt())));
    }

    private static GateCheck untested(
            Change change, Metric figure, double limit, GateResult.Outcome outcome, String why) {
        return new GateCheck(
                change,
                figure,
                new GateResult.Check(
                        change.cell().contender(),
                        change.cell().point(),
                        figure.toString(),
                        limit,
                        outcome,
                        null,
                        null,
                        why,
                        null),
                false);
    }

    /** A percentile alone can jump that far by chance, so the rate or the CPU must bear it out. */
    private static boolean isEnormous(Change change) {
        return change.isPaired()
                && !change.fresh().summary().has(Warning.Kind.MISSING_TURNS)
                && (change.of(Metric.RATE).filter(rate -> isEnormous(rate, -1)).isPresent()
                        || change.of(Metric.CPU)
                                .filter(cpu -> isEnormous(cpu, 1))
                                .isPresent());
    }

    private static boolean isEnormous(Difference difference, int sign) {
        return difference.samples() == 1
                ? sign * difference.mean() >= ENORMOUS_AT_ONCE
                : sign * difference.mean() - 3 * difference.standardError() >= ENORMOUS;
    }

    @Override
    public String subject() {
        return change.name();
    }

    /** One at a single thread count can fail the gate, but need not pass. */
    @Override
    public boolean isNeeded() {
        return !change.isPart() || result.why() != null || figure == Metric.ERRORS;
    }

    /** Whether there was a figure to hold to the limit. */
    public boolean hasFigure() {
        return result.rise() != null || result.ratio() != null;
    }
}
