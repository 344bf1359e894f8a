package dev.pgduel.jmh.load;

import dev.pgduel.api.DatabaseException;
import org.HdrHistogram.Histogram;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.TreeMap;
/**
 * What ended inside a window.
 *
 * @param errors how many calls failed, by reason
 * @param errorMessages one message for each reason
 */
public record Tally(Histogram latencyMicros, Map<String, Long> errors, Map<String, String> errorMessages) {
    static Tally empty() {
        // Two digits keep each lane's histogram small enough to stay in the cache, and err by under 1%.
        Histogram histogram = new Histogram(TimeUnit.SECONDS.toMicros(1), 2);
        histogram.setAutoResize(true);
        return new Tally(histogram, new TreeMap<>(), new TreeMap<>());
    }

    void count(DatabaseException failure) {
        errors.merge(failure.reason(), 1L, Long::sum);
        errorMessages.putIfAbsent(failure.reason(), String.valueOf(failure.getMessage()));
    }

    /** Moves everything into the total. */
    void drainInto(Tally total) {
        total.latencyMicros.add(latencyMicros);
        errors.forEach((reason, count) -> total.errors.merge(reason, count, Long::sum));
        total.errorMessages.putAll(errorMessages);
        latencyMicros.reset();
        errors.clear();
        errorMessages.clear();
    }
}
