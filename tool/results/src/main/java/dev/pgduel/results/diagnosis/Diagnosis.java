package dev.pgduel.results.diagnosis;

import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Probe;
import dev.pgduel.results.store.Reading;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.SustainedRun;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The diagnosis of a sustained run's legs, as {@code summary.json} has it. */
public record Diagnosis(List<LegFigures> legs, List<Slowdown> slowdowns, List<Dips> dips) {
    /**
     * One leg in figures.
     *
     * @param inTable the rows that its table gained, where they were counted
     * @param probes the mean of each probe that could be read
     */
    public record LegFigures(
            int order,
            String contender,
            boolean finished,
            long rows,
            int windows,
            double seconds,
            double perSecond,
            double firstFifthPerSecond,
            double lastFifthPerSecond,
            @Nullable Long acknowledged,
            @Nullable Long inTable,
            long errors,
            Map<Probe, Double> probes,
            List<Probe> unavailable) {}

    public static Diagnosis of(SustainedRun run) {
        List<LegFigures> outcomes = new ArrayList<>();
        List<Slowdown> slowdowns = new ArrayList<>();
        List<Dips> dips = new ArrayList<>();
        boolean diskAlone = run.stored().manifest().command() == RunKind.FSYNC;
        for (Leg leg : run.legs()) {
            Curve curve = new Curve(run.windowsOf(leg));
            List<Reading> readings = run.readingsOf(leg).stream()
                    .filter(reading -> reading.fromSeconds() < curve.seconds())
                    .toList();
            Stretch whole = new Stretch(curve, readings);
            Stages stages = new Stages(curve);
            outcomes.add(outcome(leg, whole));
            stages.drops().forEach(drop -> slowdowns.add(slowdown(leg, whole, drop, diskAlone)));
            Rhythm.find(curve, stages.all()).ifPresent(rhythm -> dips.add(dips(leg, whole, rhythm, diskAlone)));
        }
        return new Diagnosis(outcomes, slowdowns, dips);
    }

    private static LegFigures outcome(Leg leg, Stretch whole) {
        Curve curve = whole.curve();
        Map<Probe, Double> probes = new EnumMap<>(Probe.class);
        Arrays.stream(Probe.values()).forEach(probe -> probes.put(probe, whole.mean(probe)));
        probes.values().removeIf(mean -> mean.isNaN());
        double seconds = curve.seconds();
        DoubleBinaryOperator rate =
                (from, to) -> seconds == 0 ? 0 : curve.perSecond(new Span(from * seconds, to * seconds));
        Leg.End end = leg.end();
        return new LegFigures(
                leg.number(),
                leg.label(),
                end != null,
                curve.rows(),
                curve.windows(),
                seconds,
                rate.applyAsDouble(0, 1),
                rate.applyAsDouble(0, 0.2),
                rate.applyAsDouble(0.8, 1),
                end == null ? null : end.acknowledged(),
                end == null ? null : end.inTable(),
                end == null ? 0 : end.errors(),
                probes,
                Arrays.stream(Probe.values())
                        .filter(probe -> !probes.containsKey(probe))
                        .toList());
    }

    private static Slowdown slowdown(Leg leg, Stretch whole, Stages.Drop drop, boolean diskAlone) {
        Curve curve = whole.curve();
        double at = drop.after().from();
        double before = curve.perSecond(drop.before());
        double after = curve.perSecond(drop.after());
        Contrast contrast = new Contrast(
                Stretch.inside(curve, whole.readings(), List.of(drop.before())),
                Stretch.inside(curve, whole.readings(), List.of(drop.after())));
        return new Slowdown(
                leg.label(),
                Math.round(curve.rowsAt(at)),
                at,
                dataAt(whole, at),
                after / before,
                before,
                after,
                drop.gradual(),
                drop.recovered() ? drop.after().to() : null,
                LayerFinder.blame(contrast, leg, diskAlone));
    }

    private static Dips dips(Leg leg, Stretch whole, Rhythm rhythm, boolean diskAlone) {
        Curve curve = whole.curve();
        double at = rhythm.dips().get(0).from();
        double seconds = rhythm.dips().stream().mapToDouble(Span::length).sum();
        double rows = rhythm.dips().stream()
                .mapToDouble(dip -> curve.perSecond(dip) * dip.length())
                .sum();
        Contrast contrast = new Contrast(
                Stretch.outside(curve, whole.readings(), rhythm.dips()),
                Stretch.inside(curve, whole.readings(), rhythm.dips()));
        return new Dips(
                leg.label(),
                Math.round(curve.rowsAt(at)),
                at,
                dataAt(whole, at),
                rhythm.periodSeconds(),
                rhythm.dips().size(),
                seconds / rhythm.dips().size(),
                rows / seconds / ((curve.rows() - rows) / (curve.seconds() - seconds)),
                LayerFinder.blame(contrast, leg, diskAlone));
    }

    private static @Nullable Double dataAt(Stretch whole, double second) {
        return whole.readings().stream()
                .filter(reading -> reading.figures().containsKey(Probe.DATA))
                .min(Comparator.comparingDouble(reading -> Math.abs(reading.toSeconds() - second)))
                .map(reading -> reading.figures().get(Probe.DATA))
                .orElse(null);
    }

    public List<Slowdown> slowdownsOf(Leg leg) {
        return slowdowns.stream()
                .filter(each -> each.contender().equals(leg.label()))
                .toList();
    }

    public List<Dips> dipsOf(Leg leg) {
        return dips.stream()
                .filter(each -> each.contender().equals(leg.label()))
                .toList();
    }
}
