package dev.pgduel.results.diagnosis;

import static java.util.stream.Collectors.toMap;

import dev.pgduel.results.store.Probe;
import dev.pgduel.results.store.Reading;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Some of a leg's readings, with the rate over just their seconds. */
public record Stretch(Curve curve, List<Reading> readings) {
    /** The readings that lie mostly inside some spans, or that hold most of a span shorter than they are. */
    static Stretch inside(Curve curve, List<Reading> all, List<Span> spans) {
        return new Stretch(
                curve,
                all.stream()
                        .filter(reading -> spans.stream()
                                .anyMatch(span -> span.overlap(reading.fromSeconds(), reading.toSeconds())
                                        > Math.min(span.length(), reading.toSeconds() - reading.fromSeconds()) / 2))
                        .toList());
    }

    static Stretch outside(Curve curve, List<Reading> all, List<Span> spans) {
        return new Stretch(
                curve,
                all.stream()
                        .filter(reading -> spans.stream()
                                .allMatch(span -> span.overlap(reading.fromSeconds(), reading.toSeconds()) == 0))
                        .toList());
    }

    double perSecond() {
        return readings.stream()
                        .mapToDouble(reading -> curve.rowsAt(reading.toSeconds()) - curve.rowsAt(reading.fromSeconds()))
                        .sum()
                / readings.stream()
                        .mapToDouble(reading -> Math.min(reading.toSeconds(), curve.seconds()) - reading.fromSeconds())
                        .sum();
    }

    /** A probe's mean over time, or not a number where it was never read. */
    public double mean(Probe probe) {
        return mean(reading -> reading.figures().getOrDefault(probe, Double.NaN));
    }

    /** The mean of each name's share or temperature. */
    public Map<String, Double> means(Function<Reading, Map<String, Double>> named) {
        return readings.stream()
                .flatMap(reading -> named.apply(reading).keySet().stream())
                .distinct()
                .collect(toMap(
                        name -> name,
                        name -> mean(reading -> named.apply(reading).getOrDefault(name, 0.0))));
    }

    private double mean(ToDoubleFunction<Reading> figure) {
        double sum = 0;
        double seconds = 0;
        for (Reading reading : readings) {
            double value = figure.applyAsDouble(reading);
            if (!Double.isNaN(value)) {
                sum += value * (reading.toSeconds() - reading.fromSeconds());
                seconds += reading.toSeconds() - reading.fromSeconds();
            }
        }
        return sum / seconds;
    }
}
