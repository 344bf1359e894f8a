package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RequestCounts;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.TurnChecks;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes the summary of a stored run of rounds. */
public final class RunSummary {

    /** A percentile can rank contenders if the control's interval lies within this factor of 1. */
    private static final double CONTROL_AGREES = 1.25;

    private RunSummary() {}

    /** Summarises a run against the named baseline, or against its own. */
    public static Summary of(StoredRun run, @Nullable String chosenBaseline) {
        Manifest manifest = run.manifest();
        List<Manifest.Entry> entries = manifest.progress().contenders();
        LoadKind load = LoadKind.of(run);
        Cells measured = new Cells(run, load);
        List<Cell> cells = entries.stream().flatMap(measured::of).toList();
        List<Manifest.Entry> rivals =
                entries.stream().filter(Manifest.Entry::isRival).toList();
        List<FailedCalls> failed =
                FailedCalls.of(run, rivals.stream().map(Manifest.Entry::label).toList());
        // In sizing, a pool that is too small fails requests by design.
        Map<String, String> otherStatuses =
                load.sizesPools() ? Map.of() : Statuses.differing(cells, manifest.baseline());
        List<RequestCounts> requests = manifest.progress().why().requests();
        Map<String, String> otherWork = new LinkedHashMap<>(RequestFindings.unequal(requests, manifest.baseline()));
        otherWork.keySet().removeAll(otherStatuses.keySet());
        String baseline = chosenBaseline == null
                ? manifest.baseline()
                : baseline(
                        chosenBaseline,
                        entries.stream().map(Manifest.Entry::label).toList());

        Set<String> cold = RunWarnings.stillWarming(run);
        Optional<Warning> missing = TurnChecks.missing(run);
        List<String> labels = entries.stream().map(Manifest.Entry::label).toList();
        Trust trust = Trust.NO_DOUBTS
                .with(Trust.Doubt.SMOKE_TEST, manifest.quick() ? labels : List.of())
                .with(Trust.Doubt.MISSING_TURNS, missing.isPresent() ? labels : List.of())
                .with(Trust.Doubt.SAME_JVM, Sampling.of(manifest, Set.of()).freshJvms() ? List.of() : labels)
                .with(Trust.Doubt.OTHER_WORK, otherStatuses.keySet())
                .with(Trust.Doubt.OTHER_WORK, otherWork.keySet())
                .with(Trust.Doubt.STILL_WARMING, cold)
                .with(
                        Trust.Doubt.FAILED_CALLS,
                        failed.stream()
                                .filter(each -> each.servedBy() != null)
                                .map(FailedCalls::contender)
                                .toList());
        Sampling sampling = Sampling.of(manifest, trust.withoutVerdict());
        Comparisons all = Comparisons.of(cells, Metric.RATE, sampling);
        List<Comparison> comparisons = all.against(baseline);
        Metric leading = leading(load, cells, sampling, manifest);
        List<Comparison> controls = controls(cells, leading, sampling, manifest);
        List<Warning> warnings = RunWarnings.of(run, cold, controls);
        if (!otherStatuses.isEmpty()) {
            warnings.add(new Warning(
                    Warning.Kind.DIFFERENT_STATUSES,
                    String.join(" ", otherStatuses.values())
                            + " That is other work, so there is no verdict on it. Make the services answer alike."));
        }
        if (!otherWork.isEmpty()) {
            warnings.add(
                    new Warning(
                            Warning.Kind.UNEQUAL_WORK,
                            String.join(" ", otherWork.values())
                                    + " That is other work, so there is no verdict on it. Give the services the same data, and make them answer alike."));
        }
        warnings.addAll(RequestFindings.troubles(requests, cells));
        missing.ifPresent(warnings::add);
        Causes causes = Causes.of(run, load instanceof LoadKind.Search ? List.of() : cells);
        warnings.addAll(causes.warnings());
        if (!manifest.quick()) {
            Starvation.warning(cells).ifPresent(warnings::add);
        }
        warnings.addAll(load.warnings(run, cells));
        if (manifest.timedByJmeter()) {
            warnings.addAll(HttpWarnings.of(run, cells));
        }
        if (manifest.quick()) {
            comparisons = comparisons.stream().map(Comparison::withoutRatio).toList();
        }

        boolean ranks = !manifest.quick() && manifest.progress().rounds() >= Verdict.LEAST_SAMPLES;
        List<Manifest.Entry> ranked = rivals.stream()
                .filter(entry -> ranks && !trust.unranked().contains(entry.label()))
                .toList();
        List<Manifest.Entry> candidates = leading == Metric.RATE ? ranked : List.of();
        Comparisons byTail = Comparisons.of(leading.isPercentile() ? cells : List.of(), leading, sampling);
        List<Lead> places = byTail.points().stream()
                .filter(point -> point.threads() != null)
                .flatMap(point ->
                        Lead.places(ranked.stream().map(Manifest.Entry::label).toList(), point, byTail, baseline)
                                .stream())
                .toList();
        List<Manifest.Entry> unpipelined =
                candidates.stream().filter(entry -> !entry.pipelined()).toList();
        return new Summary(
                manifest.command().toString(),
                baseline,
                cells,
                comparisons,
                manifest.quick()
                        ? List.of()
                        : load.costs().stream()
                                .flatMap(metric -> Comparisons.of(cells, metric, sampling).against(baseline).stream())
                                .toList(),
                leads(candidates, all, comparisons),
                unpipelined.size() < candidates.size() ? leads(unpipelined, all, comparisons) : List.of(),
                entries.stream().map(entry -> footprint(manifest, entry)).toList(),
                places,
                load instanceof LoadKind.Sizing sizing
                        ? PoolSize.of(run, cells, sizing.p99(), trust.unsized())
                        : List.of(),
                failed,
                requests,
                causes,
                warnings,
                load,
                leading,
                manifest.command().measured(),
                trust.with(
                        Trust.Doubt.CONTROL_DIFFERS,
                        controls.stream().anyMatch(control -> control.verdict().differs()) ? labels : List.of()));
    }

    /** Chooses the metric to rank by. Of the percentiles, it is the highest on which the control agrees with its baseline, since a higher one measures the machine's stalls. */
    private static Metric leading(LoadKind load, List<Cell> cells, Sampling sampling, Manifest manifest) {
        List<Metric> candidates = load.ranksBy();
        if (manifest.progress().rounds() < Verdict.LEAST_SAMPLES || !sampling.freshJvms()) {
            return candidates.get(0);
        }
        // The choice is no test, so it takes the plain 95% interval however often the run has looked.
        Sampling once = Sampling.ofFile(true);
        return candidates.stream()
                .filter(metric -> cells.stream().allMatch(cell -> cell.mean(metric) != null))
                .filter(metric -> controls(cells, metric, once, manifest).stream()
                        .allMatch(
                                control -> requireNonNull(control.ratio()).within(1 / CONTROL_AGREES, CONTROL_AGREES)))
                .findFirst()
                .orElse(candidates.get(candidates.size() - 1));
    }

    private static List<Comparison> controls(List<Cell> cells, Metric metric, Sampling sampling, Manifest manifest) {
        return Comparisons.of(cells, metric, sampling).against(manifest.baseline()).stream()
                .filter(each -> each.contender().equals(Manifest.CONTROL))
                .toList();
    }

    /** The label that the user means, in any letter case. */
    public static String baseline(String chosen, List<String> labels) {
        return labels.contains(chosen)
                ? chosen
                : labels.stream()
                        .filter(chosen::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new UnusableFileException("There is no contender \"" + chosen
                                + "\". Give --baseline one of: " + String.join(", ", labels)));
    }

    private static List<Lead> leads(List<Manifest.Entry> rivals, Comparisons all, List<Comparison> published) {
        List<String> labels = rivals.stream().map(Manifest.Entry::label).toList();
        return all.points().stream()
                .flatMap(point -> Lead.among(labels, point, all, published).stream())
                .toList();
    }

    private static Summary.Footprint footprint(Manifest manifest, Manifest.Entry entry) {
        List<Manifest.JvmOfRound> jvms = manifest.progress().jvms().stream()
                .filter(jvm -> jvm.contender().equals(entry.label()))
                .toList();
        List<Manifest.Service> services = manifest.servicesOf(entry.label());
        return new Summary.Footprint(
                entry.label(),
                entry.pipelined(),
                jvms.stream()
                        .map(Manifest.JvmOfRound::peakThreads)
                        .filter(Objects::nonNull)
                        .max(Integer::compare)
                        .orElse(null),
                jvms.stream()
                        .map(Manifest.JvmOfRound::residentBytes)
                        .filter(Objects::nonNull)
                        .max(Long::compare)
                        .orElse(null),
                services.isEmpty()
                        ? null
                        : Long.valueOf(Math.round(services.stream()
                                .mapToLong(Manifest.Service::startMillis)
                                .average()
                                .orElseThrow())),
                services.stream()
                        .map(Manifest.Service::cpuShares)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }
}
