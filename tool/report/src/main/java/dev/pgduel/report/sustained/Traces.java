package dev.pgduel.report.sustained;

import dev.pgduel.report.document.Chart;
import dev.pgduel.results.diagnosis.Curve;
import dev.pgduel.results.diagnosis.Diagnosis;
import dev.pgduel.results.diagnosis.Dips;
import dev.pgduel.results.diagnosis.Slowdown;
import dev.pgduel.results.diagnosis.Span;
import dev.pgduel.results.diagnosis.Stretch;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Probe;
import dev.pgduel.results.store.Reading;
import dev.pgduel.results.store.SustainedRun;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The charts of one leg. Those that have rows on the x axis share that axis, so each probe lines up with the rate above it. */
final class Traces {
    private static final int MOST_MARKS = 1_000;
    private static final int MOST_PROBE_MARKS = 240;
    private static final int AVERAGED_SHARE = 40;

    private final Leg leg;
    private final String noun;
    private final double startSeconds;
    private final Curve curve;
    private final List<Reading> readings;
    private final Chart.Guides guides;

    Traces(SustainedRun run, Leg leg, Diagnosis diagnosis) {
        this.leg = leg;
        noun = run.noun();
        startSeconds = leg.startSeconds() - run.legs().get(0).startSeconds();
        curve = new Curve(run.windowsOf(leg));
        readings = run.readingsOf(leg);
        guides = new Chart.Guides(
                (double) curve.rows(),
                Stream.concat(
                                diagnosis.slowdownsOf(leg).stream().map(Slowdown::atRow),
                                diagnosis.dipsOf(leg).stream().map(Dips::atRow))
                        .map(Long::doubleValue)
                        .toList());
    }

    Chart timePerRow() {
        List<Span> steps = curve.steps(MOST_MARKS);
        int reach = Math.max(2, steps.size() / AVERAGED_SHARE);
        List<Chart.Mark> average = IntStream.range(0, steps.size())
                .mapToObj(i -> micros(new Span(
                        steps.get(Math.max(0, i - reach)).from(), steps.get(i).to())))
                .toList();
        return new Chart(
                name("time"),
                "Time per " + noun,
                Chart.Kind.TRACE,
                Chart.Axis.linear(noun + "s"),
                Chart.Axis.log("\u00b5s"),
                List.of(
                        new Chart.Series(
                                steps.size() < curve.windows() ? "windows, joined to fit" : "each window",
                                Chart.GREY,
                                steps.stream().map(this::micros).toList(),
                                List.of()),
                        new Chart.Series("running average", leg.number() - 1, average, List.of())),
                guides);
    }

    private Chart.Mark micros(Span span) {
        return Chart.Mark.at(curve.rowsAt(span.to()), 1e6 / curve.perSecond(span));
    }

    /** The rate on the clock of the whole run. */
    Chart.Series rate() {
        return new Chart.Series(
                leg.number() + ". " + leg.label(),
                leg.number() - 1,
                curve.steps(MOST_PROBE_MARKS).stream()
                        .map(step -> Chart.Mark.at(startSeconds + step.to(), curve.perSecond(step)))
                        .toList(),
                List.of());
    }

    /** One strip for probes that share a unit. */
    Chart strip(String title, List<Probe> probes) {
        int joined = 1 + readings.size() / MOST_PROBE_MARKS;
        List<Stretch> stretches = IntStream.iterate(0, i -> i < readings.size(), i -> i + joined)
                .mapToObj(i -> new Stretch(curve, readings.subList(i, Math.min(readings.size(), i + joined))))
                .toList();
        List<Chart.Series> series = probes.stream()
                .map(probe -> new Chart.Series(
                        probe.title(),
                        probes.indexOf(probe),
                        stretches.stream()
                                .filter(stretch -> curve.rows() > 0 && !Double.isNaN(stretch.mean(probe)))
                                .map(stretch -> Chart.Mark.at(
                                        curve.rowsAt(stretch.readings()
                                                .get(stretch.readings().size() - 1)
                                                .toSeconds()),
                                        stretch.mean(probe)))
                                .toList(),
                        List.of()))
                .toList();
        return new Chart(
                name(probes.get(0).toString()),
                title,
                Chart.Kind.STRIP,
                Chart.Axis.linear(""),
                Chart.Axis.linear(probes.get(0).unit()),
                series,
                guides);
    }

    /** pgbench's own logs. */
    Chart jobs() {
        List<SortedMap<Long, Double>> jobs =
                leg.end() == null ? List.of() : leg.end().jobs();
        List<Long> seconds = jobs.stream()
                .flatMap(job -> job.keySet().stream())
                .distinct()
                .sorted()
                .toList();
        int joined = 1 + seconds.size() / MOST_PROBE_MARKS;
        return new Chart(
                name("tps"),
                "TPS over time, stacked by job",
                Chart.Kind.STACK,
                Chart.Axis.linear("seconds"),
                Chart.Axis.linear("transactions a second"),
                IntStream.range(0, jobs.size())
                        .mapToObj(job -> new Chart.Series(
                                "job " + job,
                                job,
                                IntStream.iterate(0, i -> i < seconds.size(), i -> i + joined)
                                        .mapToObj(i -> Chart.Mark.at(
                                                seconds.get(i),
                                                seconds.subList(i, Math.min(seconds.size(), i + joined)).stream()
                                                        .mapToDouble(second ->
                                                                jobs.get(job).getOrDefault(second, 0.0))
                                                        .average()
                                                        .orElseThrow()))
                                        .toList(),
                                List.of()))
                        .toList());
    }

    Curve curve() {
        return curve;
    }

    private String name(String what) {
        return "leg" + leg.number() + "-" + what;
    }
}
