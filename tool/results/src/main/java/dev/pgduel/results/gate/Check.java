package dev.pgduel.results.gate;

import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.summary.GateResult;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.text.Numbers;
import java.util.Locale;
import java.util.function.DoubleFunction;

/** One figure of one contender, held to a gate's limit. */
public sealed interface Check permits GateCheck, ServiceCheck {
    GateResult.Check result();

    /** Whether more rounds could still decide it. */
    boolean open();

    /** Whether the gate needs this check to be decided before it can pass. */
    boolean isNeeded();

    /** The contender, with the conditions that the figure is of. */
    String subject();

    /** The figure in words, or a dash. The bounds that were tested are one-sided, so they differ from the interval in a report's tables. */
    default String measured(boolean withBounds) {
        boolean isRise = result().rise() != null;
        Interval value = isRise ? result().rise() : result().ratio();
        if (value == null) {
            return "-";
        }
        DoubleFunction<String> format =
                isRise ? share -> String.format(Locale.ROOT, "%.2f", 100 * share) : Numbers::ratio;
        String estimate = result().metric().equals(Metric.RATE.toString()) && Numbers.isFarSlower(value.estimate())
                ? Numbers.timesSlower(value.estimate())
                : format.apply(value.estimate()) + (isRise ? " points more" : "x");
        return estimate + (value.low() == null || !withBounds ? "" : " (" + value.range(format) + ")");
    }

    default String limit() {
        return Numbers.plain(100 * result().limit()) + (result().rise() != null ? " points" : "%");
    }

    default boolean is(GateResult.Outcome outcome) {
        return result().outcome() == outcome;
    }
}
