package dev.pgduel.runner.rounds;

/** The clock of the warm-up, which tests replace. */
public interface Clock {
    Clock SYSTEM = new Clock() {};

    default long nanos() {
        return System.nanoTime();
    }
}
