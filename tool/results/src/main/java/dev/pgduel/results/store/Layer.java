package dev.pgduel.results.store;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a slowdown comes from. */
public enum Layer {
    CLIENT,
    SERVER,
    DISK,
    UNKNOWN;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
