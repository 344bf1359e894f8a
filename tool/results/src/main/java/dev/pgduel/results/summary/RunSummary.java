package dev.pgduel.results.summary;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.TurnChecks;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes the summary of a stored run of rounds. */
public final class RunSummary {

    private RunSummary() {}

    /** Summarises a run against the named baseline, or against its own. */
    public static Summary of(StoredRun run, @Nullable String chosenBaseline) {
        Manifest manifest = run.manifest();
        List<Manifest.Entry> entries = manifest.progress().contenders();
        LoadKind load = LoadKind.of(run);
        List<Cell> cells =
                entries.stream().flatMap(entry -> cells(run, load, entry)).toList();
        List<Manifest.Entry> rivals =
                entries.stream().filter(Manifest.Entry::isRival).toList();
        List<FailedCalls> failed =
                FailedCalls.of(run, rivals.stream().map(Manifest.Entry::label).toList());
        // Whoever fails the calls that another serves has done less work, so its figures get no verdict.
        Set<String> failing = failed.stream()
                .filter(each -> each.servedBy() != null)
                .map(FailedCalls::contender)
                .collect(toSet());
        String baseline = chosenBaseline == null
                ? manifest.baseline()
                : baseline(
                        chosenBaseline,
                        entries.stream().map(Manifest.Entry::label).toList());

        Set<String> cold = RunWarnings.stillWarming(run);
        Optional<Warning> missing = TurnChecks.missing(run);
        Set<String> unsound = entries.stream()
                .map(Manifest.Entry::label)
                .filter(label -> missing.isPresent() || failing.contains(label))
                .collect(toSet());
        Set<String> untrusted = Stream.concat(unsound.stream(), cold.stream()).collect(toSet());
        Comparisons all = Comparisons.of(cells, Metric.RATE, untrusted);
        List<Comparison> comparisons = all.against(baseline);
        List<Comparison> controls =
                Comparisons.of(cells, load.leading(), untrusted).against(manifest.baseline()).stream()
                        .filter(each -> each.contender().equals(Manifest.CONTROL))
                        .toList();
        List<Warning> warnings = RunWarnings.of(run, cold, controls);
        missing.ifPresent(warnings::add);
        Causes causes = Causes.of(run, load instanceof LoadKind.Search ? List.of() : cells);
        warnings.addAll(causes.warnings());
        if (!manifest.quick()) {
            Starvation.warning(cells).ifPresent(warnings::add);
        }
        warnings.addAll(load.warnings(run, cells));
        if (manifest.command() == RunKind.HTTP) {
            warnings.addAll(HttpWarnings.of(run, cells));
        }
        if (manifest.quick()) {
            comparisons = comparisons.stream().map(Comparison::withoutRatio).toList();
        }

        boolean ranks = !manifest.quick() && manifest.progress().rounds() >= Verdict.LEAST_SAMPLES;
        List<Manifest.Entry> ranked = rivals.stream()
                .filter(entry -> ranks && !failing.contains(entry.label()))
                .toList();
        List<Manifest.Entry> candidates = load.leading() == Metric.RATE ? ranked : List.of();
        Comparisons byTail = Comparisons.of(load.leading() == Metric.P99 ? cells : List.of(), Metric.P99, untrusted);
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
                                .flatMap(metric -> Comparisons.of(cells, metric, untrusted).against(baseline).stream())
                                .toList(),
                leads(candidates, all, comparisons),
                unpipelined.size() < candidates.size() ? leads(unpipelined, all, comparisons) : List.of(),
                entries.stream().map(entry -> footprint(manifest, entry)).toList(),
                places,
                load instanceof LoadKind.Sizing sizing ? PoolSize.of(run, cells, sizing.p99(), unsound) : List.of(),
                failed,
                causes,
                warnings,
                load);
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

    private static Stream<Cell> cells(StoredRun run, LoadKind load, Manifest.Entry entry) {
        Map<Point, List<Turn>> byPoint = run.turns().stream()
                .filter(turn -> turn.contender().equals(entry.label()))
                .collect(groupingBy(load::cellOf, () -> new TreeMap<>(Point.ORDER), toList()));
        // Turns of a round that was cut short are shown, but are no sample: the others may not have had theirs.
        int whole = Math.max(1, run.manifest().progress().rounds());
        return byPoint.entrySet().stream().map(cell -> {
            List<Cell.Round> rounds = new ArrayList<>();
            List<Turn> shown = new ArrayList<>();
            cell.getValue().stream()
                    .collect(groupingBy(Turn::round, TreeMap::new, toList()))
                    .forEach((round, turns) -> {
                        List<Turn> counted = load.counted(turns);
                        Figures figures = Figures.of(counted);
                        shown.addAll(counted);
                        if (round <= whole) {
                            rounds.add(new Cell.Round(
                                    round,
                                    load.perSecond(counted),
                                    null,
                                    run.manifest().command() == RunKind.HTTP ? figures.timedByJmeter() : figures));
                        }
                    });
            Integer pool = entry.pool() != null
                    ? entry.pool()
                    : entry.name().matches(Manifest.NO_DATABASE + "|target")
                            ? null
                            : cell.getKey().pool();
            return Cell.ofRounds(entry.label(), cell.getKey(), pool, Figures.of(shown), rounds);
        });
    }

    private static Summary.Footprint footprint(Manifest manifest, Manifest.Entry entry) {
        List<Manifest.JvmOfRound> jvms = manifest.progress().jvms().stream()
                .filter(jvm -> jvm.contender().equals(entry.label()))
                .toList();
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
                        .orElse(null));
    }
}
