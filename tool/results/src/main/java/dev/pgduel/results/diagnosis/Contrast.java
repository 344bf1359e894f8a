package dev.pgduel.results.diagnosis;

import dev.pgduel.results.store.Probe;
import dev.pgduel.results.store.Reading;
import dev.pgduel.results.text.Numbers;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Compares a normal stretch of a leg with a slow one. A probe that was not read gives NaN, so every test on it is false. */
record Contrast(Stretch normal, Stretch slow) {
    /** The share of a row's added time that was spent in a state. The probe gives that state as a percentage of the clock. */
    double part(Probe percent) {
        return cpuPart(percent) / 100;
    }

    /** Works like {@link #part} for a figure that is measured in cores. */
    double cpuPart(Probe cores) {
        return (slow.mean(cores) / slow.perSecond() - normal.mean(cores) / normal.perSecond())
                / (1 / slow.perSecond() - 1 / normal.perSecond());
    }

    double rise(Probe probe) {
        return slow.mean(probe) - normal.mean(probe);
    }

    double factor(Probe probe) {
        return slow.mean(probe) / normal.mean(probe);
    }

    /** By what factor a figure grew for each row. */
    double factorPerRow(Probe probe) {
        return factor(probe) * normal.perSecond() / slow.perSecond();
    }

    boolean has(Probe probe) {
        return !Double.isNaN(rise(probe));
    }

    /** The wait event that gained most. */
    Optional<String> risenWait() {
        return risen(Reading::waits, 0.1);
    }

    Optional<String> risen(Function<Reading, Map<String, Double>> named, double least) {
        Map<String, Double> before = normal.means(named);
        Map<String, Double> gains = new TreeMap<>(slow.means(named));
        gains.replaceAll((name, after) -> after - before.getOrDefault(name, 0.0));
        return gains.entrySet().stream()
                .filter(gain -> gain.getValue() >= least)
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    String went(Probe probe) {
        String[] ownerAndFigure = probe.title().split(": ", 2);
        String owner = ownerAndFigure[0].equals("JVM") ? "JVM" : ownerAndFigure[0].toLowerCase(Locale.ROOT);
        return "the " + owner + "'s " + ownerAndFigure[1] + " went from " + rounded(normal.mean(probe)) + " to "
                + rounded(slow.mean(probe)) + (probe.unit().equals("%") ? "" : " ") + probe.unit();
    }

    private static String rounded(double value) {
        return Numbers.plain(Math.rint(value * 100) / 100);
    }
}
