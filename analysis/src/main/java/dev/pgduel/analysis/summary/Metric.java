package dev.pgduel.analysis.summary;

/** The figure of a round that contenders are compared on. */
@FunctionalInterface
public interface Metric {
    /** Calls a second or, where the source has only a time, its inverse. */
    Metric RATE = Cell.Round::speed;

    /** A round's figure. One that is not a positive number is no sample. */
    double of(Cell.Round round);
}
