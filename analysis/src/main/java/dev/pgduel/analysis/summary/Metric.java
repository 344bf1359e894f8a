package dev.pgduel.analysis.summary;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The figure of a round that contenders are compared on. */
@FunctionalInterface
public interface Metric {
    /** Calls a second or, where the source has only a time, its inverse. */
    Metric RATE = Cell.Round::speed;

    /** A round's figure. One that is not a positive number is no sample. */
    double of(Cell.Round round);

    /** One of the figures that a round may lack. */
    static Metric of(Function<Figures, @Nullable Double> figure) {
        return round -> requireNonNullElse(figure.apply(round.figures()), 0.0);
    }
}
