package dev.pgduel.analysis.summary;

import static java.util.Objects.requireNonNullElse;

/** The figure of a round that contenders are compared on. */
@FunctionalInterface
public interface Metric {
    /** Calls a second or, where the source has only a time, its inverse. */
    Metric RATE = Cell.Round::speed;

    /** The JVM's CPU time for a call. */
    Metric CPU = round -> requireNonNullElse(round.figures().cost().cpuMicrosPerCall(), 0.0);

    /** A round's figure. One that is not a positive number is no sample. */
    double of(Cell.Round round);
}
