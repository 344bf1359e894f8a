package dev.pgduel.analysis.summary;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A figure of which less is better. In JSON it is written in lower case. */
public enum CostMetric implements Metric {
    P50,
    P99,
    CPU,
    BYTES;

    @Override
    public double of(Cell.Round round) {
        Figures figures = round.figures();
        Double figure = switch (this) {
            case P50 -> figures.sample().p50Micros();
            case P99 -> figures.sample().p99Micros();
            case CPU -> figures.cost().cpuMicrosPerCall();
            case BYTES -> figures.cost().bytesPerCall();
        };
        return requireNonNullElse(figure, 0.0);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
