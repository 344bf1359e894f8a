package dev.pgduel.results.store;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A way in which the database goes away. In JSON it is written in lower case. */
public enum Fault {
    /** Every backend of the contender is terminated. */
    KILL,
    /** The server stops, and is back after a few seconds. */
    RESTART,
    /** Open connections go silent for good, and new ones work. */
    BLACKHOLE,
    /** A standby is promoted, while the address still points at the old primary, which returns read-only. */
    FAILOVER;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
