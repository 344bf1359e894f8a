package dev.pgduel.format;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The command that made a run. In JSON it is written as the user types it. */
public enum RunKind {
    JMH,
    HTTP,
    EXPLAIN,
    SUSTAIN,
    PGBENCH,
    FSYNC;

    /** Whether it is made of legs, and not of rounds. */
    public boolean isSustained() {
        return this == SUSTAIN || this == PGBENCH || this == FSYNC;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
