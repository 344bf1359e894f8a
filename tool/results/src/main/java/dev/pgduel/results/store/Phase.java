package dev.pgduel.results.store;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A phase of a round. In JSON it is written in lower case with hyphens. */
public enum Phase {
    /** The server, the set-up and the first look on the wire. */
    PREPARING,
    STARTING,
    PRIMING,
    SETTLING,
    /** The windows of the turns that count. */
    MEASURING,
    /** Their ramp-ups and drains. */
    BETWEEN_TURNS,
    /** Ending the JVMs, and pgbench. */
    CLOSING;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
