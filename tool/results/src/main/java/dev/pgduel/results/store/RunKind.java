package dev.pgduel.results.store;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The command that made a run. In JSON it is written as the user types it. */
public enum RunKind {
    JMH,
    HTTP,
    APP(Measured.SERVICES),
    EXPLAIN,
    SUSTAIN,
    PGBENCH,
    FSYNC,
    FAULTS;

    private final Measured measured;

    RunKind() {
        this(Measured.DRIVERS);
    }

    RunKind(Measured measured) {
        this.measured = measured;
    }

    public Measured measured() {
        return measured;
    }

    /** True if the run is made of legs, and not of rounds. */
    public boolean isSustained() {
        return this == SUSTAIN || this == PGBENCH || this == FSYNC;
    }

    /** Whether its contenders take turns, and are compared with a baseline. */
    public boolean hasTurns() {
        return !isSustained() && this != FAULTS;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
