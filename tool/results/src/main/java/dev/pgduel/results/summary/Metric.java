package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A figure that contenders are compared on, and that a gate can limit. In options and in JSON it is written in lower case. */
public enum Metric {
    /** Calls a second or, where the source has only a time, its inverse. */
    RATE("rate"),
    MEAN("mean latency"),
    P50("p50"),
    P95("p95"),
    P99("p99"),
    CPU("CPU for a call"),
    BYTES("bytes for a call"),
    /** The share of the calls that failed. */
    ERRORS("errors");

    private final String title;

    Metric(String title) {
        this.title = title;
    }

    /** Its name in a sentence. */
    public String title() {
        return title;
    }

    /** Whether less is better. */
    public boolean isCost() {
        return this != RATE;
    }

    public boolean isPercentile() {
        return this == P50 || this == P95 || this == P99;
    }

    /** A round's figure, or 0 where the round lacks it. */
    public double of(Cell.Round round) {
        Figures figures = round.figures();
        return switch (this) {
            case RATE -> round.speed();
            case MEAN -> requireNonNullElse(figures.latency().meanMicros(), 0.0);
            case P50 -> requireNonNullElse(figures.sample().p50Micros(), 0.0);
            case P95 -> requireNonNullElse(figures.sample().p95Micros(), 0.0);
            case P99 -> requireNonNullElse(figures.sample().p99Micros(), 0.0);
            case CPU -> requireNonNullElse(figures.cost().cpuMicrosPerCall(), 0.0);
            case BYTES -> requireNonNullElse(figures.cost().bytesPerCall(), 0.0);
            case ERRORS -> {
                long errors = requireNonNullElse(figures.errors(), 0L);
                yield errors / (double) Math.max(1, errors + requireNonNullElse(figures.calls(), 0L));
            }
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
