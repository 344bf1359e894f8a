package dev.pgduel.results.summary;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Point;
import org.jspecify.annotations.Nullable;

/** A result that belongs to one point. In JSON the parts of the point are fields of the result. */
public interface AtPoint {
    Point point();

    @JsonProperty
    default @Nullable Long delayMicros() {
        return point().delayMicros();
    }

    @JsonProperty
    default @Nullable Integer rate() {
        return point().rate();
    }

    @JsonProperty
    default @Nullable String variant() {
        return point().variant();
    }

    @JsonProperty
    default @Nullable Cores cores() {
        return point().cores();
    }
}
