package dev.pgduel.results.store;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;

/**
 * One line of {@code probes.jsonl}: about a second of a leg. What could not be read is absent, never zero.
 *
 * @param waits the share of the time in each of the server's wait events
 * @param statements the share of the time in each statement
 * @param celsius each sensor's temperature
 */
public record Reading(
        int leg,
        long fromNanos,
        long toNanos,
        Map<Probe, Double> figures,
        Map<String, Double> waits,
        Map<String, Double> statements,
        Map<String, Double> celsius) {
    public Reading {
        Map<Probe, Double> compact = new EnumMap<>(Probe.class);
        figures.forEach((probe, value) -> compact.put(probe, requireNonNull(value, "a figure")));
        figures = compact;
        waits = Map.copyOf(waits);
        statements = Map.copyOf(statements);
        celsius = Map.copyOf(celsius);
    }

    public double fromSeconds() {
        return fromNanos / 1e9;
    }

    public double toSeconds() {
        return toNanos / 1e9;
    }
}
