package dev.pgduel.results.store;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One contender with one variant, written for as long as was asked. A sustained run is one or more legs in a row.
 *
 * @param startSeconds when it began, counted from the run's start
 * @param experiments what to try next, by the layer that gets the blame
 * @param end null if the leg was cut short
 */
public record Leg(
        int number,
        String label,
        double startSeconds,
        Map<Layer, Experiment> experiments,
        @Nullable End end) {
    public Leg {
        requireNonNull(label, "label");
        experiments = Collections.unmodifiableMap(new TreeMap<>(experiments));
    }

    /** A command to paste, and what its outcome would show. */
    public record Experiment(String command, String shows) {}

    /**
     * How a leg ended.
     *
     * @param acknowledged the rows that the server said it had written
     * @param inTable how many rows the table gained, where there is one table to count
     * @param jobs for each of pgbench's jobs, its transactions a second in each interval of its log
     */
    public record End(long acknowledged, @Nullable Long inTable, long errors, List<SortedMap<Long, Double>> jobs) {}

    public Leg ended(End how) {
        return new Leg(number, label, startSeconds, experiments, how);
    }
}
