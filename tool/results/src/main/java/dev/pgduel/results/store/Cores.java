package dev.pgduel.results.store;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How the measured JVMs and the database were placed on the machine. A run that does not say shared its cores. */
public enum Cores {
    SPLIT,
    SHARED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
