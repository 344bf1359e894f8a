package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.text.Numbers;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** The part of the system that limited a contender at its most threads. */
public record Limit(String contender, @JsonUnwrapped Point point, Part layer, String evidence) {
    /** A part that can be the limit. In JSON it is written in lower case. */
    public enum Part {
        CLIENT,
        SERVER,
        POOL,
        NETWORK,
        JMETER;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final double SATURATED = 0.75;
    private static final double MOSTLY = 0.6;

    /** The limit of a cell in a closed loop, if the cell has the figures to show one. */
    static Optional<Limit> of(Cell cell, boolean pipelined, double roundTrips, Manifest.Machine machine) {
        int cores = machine.cores();
        Figures.Cost cost = cell.figures().cost();
        if (cell.perSecond() == null
                || cell.threads() == null
                || cost.cpuMicrosPerCall() == null
                || cell.rate() != null) {
            return Optional.empty();
        }
        double perMicro = cell.perSecond().estimate() / 1e6;
        BiFunction<Part, String, Optional<Limit>> found =
                (layer, evidence) -> Optional.of(new Limit(cell.contender(), cell.point(), layer, evidence));
        boolean queued = !pipelined && cell.pool() != null && cell.threads() > cell.pool();
        int working = queued ? requireNonNull(cell.pool()) : cell.threads();

        double onTheWire = perMicro * roundTrips * requireNonNullElse(cell.delayMicros(), 0L) / working;
        if (onTheWire >= MOSTLY) {
            return queued
                    ? found.apply(
                            Part.POOL,
                            "its " + working + " connections wait on the network " + Numbers.percent(onTheWire)
                                    + " of the time, while other calls queue")
                    : found.apply(Part.NETWORK, "a call spends " + Numbers.percent(onTheWire) + " of its time there");
        }
        Map<Part, Double> used = new LinkedHashMap<>(Map.of(Part.CLIENT, perMicro * cost.cpuMicrosPerCall()));
        Optional.ofNullable(cost.postgresCpuMicrosPerCall())
                .ifPresent(micros -> used.put(Part.SERVER, perMicro * micros));
        Optional.ofNullable(cost.generatorCpuMicrosPerCall())
                .ifPresent(micros -> used.put(Part.JMETER, perMicro * micros));
        String cpu = "cores used, of " + cores + ": "
                + used.entrySet().stream()
                        .map(each -> each.getKey() + " " + String.format(Locale.ROOT, "%.2f", each.getValue()))
                        .collect(joining(", "));
        Map.Entry<Part, Double> busiest = Collections.max(used.entrySet(), Map.Entry.comparingByValue());
        if (cell.cores() == Cores.SPLIT && machine.clientCores() != null) {
            double client = requireNonNull(used.get(Part.CLIENT));
            double clientShare = client / machine.clientCores();
            double otherShare =
                    (used.values().stream().mapToDouble(Double::doubleValue).sum() - client)
                            / (cores - machine.clientCores());
            if (Math.max(clientShare, otherShare) >= SATURATED) {
                used.remove(Part.CLIENT);
                return found.apply(
                        clientShare >= otherShare
                                ? Part.CLIENT
                                : Collections.max(used.entrySet(), Map.Entry.comparingByValue())
                                        .getKey(),
                        "its half of the machine is busy; " + cpu);
            }
        }
        if (used.values().stream().mapToDouble(Double::doubleValue).sum() >= SATURATED * cores) {
            return found.apply(busiest.getKey(), "the machine is busy; " + cpu);
        }
        // One event loop or one backend can use one core at most, however many there are.
        if (busiest.getValue() >= SATURATED && busiest.getValue() <= 1.1) {
            return found.apply(busiest.getKey(), "it fills about one core, as a single thread would; " + cpu);
        }
        return queued
                ? found.apply(Part.POOL, "calls queue for a connection while cores are free; " + cpu)
                : found.apply(
                        Part.SERVER, "calls wait for the server or the network to it while cores are free; " + cpu);
    }

    /** Revises a limit that was found from this machine alone, given the load on the database's machine. */
    Limit given(Evidence.ServerLoad load) {
        String there = String.format(
                Locale.ROOT,
                "by its exporter, the database's machine used %.1f of %s, with %s iowait and %s steal",
                load.busyCores(),
                Numbers.count(load.cores(), "core"),
                Numbers.roundPercent(load.iowaitShare()),
                Numbers.roundPercent(load.stealShare()));
        boolean full = load.busyCores() / load.cores() + load.iowaitShare() + load.stealShare() >= SATURATED;
        // A client that is busy too would be the next limit, so neither can be named alone.
        return full && layer != Part.CLIENT && layer != Part.JMETER
                ? new Limit(contender, point, Part.SERVER, there)
                : new Limit(contender, point, layer, evidence + "; " + there);
    }
}
