package dev.pgduel.runner.rounds;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The clock of the warm-up, which tests replace. */
public interface Clock {
    Clock SYSTEM = new Clock() {};

    default long nanos() {
        return System.nanoTime();
    }


}
