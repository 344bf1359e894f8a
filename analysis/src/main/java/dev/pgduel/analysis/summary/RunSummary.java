package dev.pgduel.analysis.summary;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.Turn;
import dev.pgduel.format.TurnChecks;
import dev.pgduel.format.UnusableFileException;
import dev.pgduel.format.Warning;
import java.util.Collection;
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
        List<Cell> cells = entries.stream().flatMap(entry -> cells(run, entry)).toList();
        String baseline = chosenBaseline == null
                ? manifest.baseline()
                : baseline(
                        chosenBaseline,
                        entries.stream().map(Manifest.Entry::label).toList());

        Set<String> cold = RunWarnings.stillWarming(run);
        Optional<Warning> missing = TurnChecks.missing(run);
        Set<String> untrusted = missing.isEmpty()
                ? cold
                : entries.stream().map(Manifest.Entry::label).collect(toSet());
        Comparisons all = new Comparisons(cells, Metric.RATE, true, untrusted);
        List<Comparison> comparisons = all.against(baseline);
        List<Comparison> controls = all.against(manifest.baseline()).stream()
                .filter(each -> each.contender().equals(Manifest.CONTROL))
                .toList();
        List<Warning> warnings = RunWarnings.of(run, cold, controls);
        missing.ifPresent(warnings::add);
        Causes causes = Causes.of(run, cells);
        warnings.addAll(causes.warnings());
        if (!manifest.quick()) {
            Starvation.warning(cells).ifPresent(warnings::add);
        }
        if (manifest.p99TargetMicros() == null) {
            Comparisons.idleSamples(cells, "round").ifPresent(warnings::add);
        }
        warnings.addAll(FixedRates.warnings(run, cells));
        if (manifest.command() == RunKind.HTTP) {
            warnings.addAll(HttpWarnings.of(run, cells));
        }
        if (manifest.quick()) {
            comparisons = comparisons.stream().map(Comparison::withoutRatio).toList();
        }

        List<Manifest.Entry> rivals = manifest.quick() || manifest.progress().rounds() < Verdict.LEAST_SAMPLES
                ? List.of()
                : entries.stream()
                        .filter(entry -> !entry.label().equals(Manifest.CONTROL)
                                && !entry.name().equals(Manifest.NO_DATABASE))
                        .toList();
        List<Manifest.Entry> unpipelined =
                rivals.stream().filter(entry -> !entry.pipelined()).toList();
        return new Summary(
                Summary.FORMAT,
                manifest.command().toString(),
                baseline,
                cells,
                comparisons,
                manifest.quick()
                        ? List.of()
                        : CostComparison.of(cells, baseline, untrusted, manifest.p99TargetMicros() != null),
                leads(rivals, all, comparisons),
                unpipelined.size() < rivals.size() ? leads(unpipelined, all, comparisons) : List.of(),
                entries.stream().map(entry -> footprint(manifest, entry)).toList(),
                causes,
                null,
                List.of(),
                warnings);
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
        // At a fixed rate every contender that keeps up has the same rate, and latency is the result.
        return all.points().stream()
                .filter(point -> point.rate() == null)
                .flatMap(point -> Lead.among(labels, point, all, published).stream())
                .toList();
    }

    private static Stream<Cell> cells(StoredRun run, Manifest.Entry entry) {
        Long target = run.manifest().p99TargetMicros();
        Map<Point, List<Turn>> byPoint = run.turns().stream()
                .filter(turn -> turn.contender().equals(entry.label()))
                .collect(groupingBy(
                        turn -> target == null ? turn.point() : turn.point().withRate(null),
                        () -> new TreeMap<>(Point.ORDER),
                        toList()));
        // Turns of a round that was cut short are shown, but are no sample: the others may not have had theirs.
        int whole = Math.max(1, run.manifest().progress().rounds());
        return byPoint.entrySet().stream().map(cell -> {
            Collection<List<Turn>> byRound = cell.getValue().stream()
                    .filter(turn -> turn.round() <= whole)
                    .collect(groupingBy(Turn::round, TreeMap::new, toList()))
                    .values();
            List<Cell.Round> rounds = byRound.stream()
                    .map(turns -> target == null ? round(turns, run.manifest().command()) : searched(turns, target))
                    .toList();
            List<Turn> shown = target == null
                    ? cell.getValue()
                    : byRound.stream()
                            .flatMap(turns -> FixedRates.highestHeld(turns, target).stream())
                            .toList();
            Integer pool = entry.pool() != null
                    ? entry.pool()
                    : entry.name().matches(Manifest.NO_DATABASE + "|target")
                            ? null
                            : cell.getKey().pool();
            return Cell.ofRounds(entry.label(), cell.getKey(), pool, Figures.of(shown), rounds);
        });
    }

    /** A round of a search stands for the highest rate that held the target. */
    private static Cell.Round searched(List<Turn> turns, long targetMicros) {
        Optional<Turn> best = FixedRates.highestHeld(turns, targetMicros);
        return new Cell.Round(
                turns.get(0).round(),
                best.map(turn -> (double) requireNonNull(turn.point().rate())).orElse(0.0),
                null,
                Figures.of(best.stream().toList()));
    }

    private static Cell.Round round(List<Turn> turns, RunKind kind) {
        List<Turn> rated = Figures.givingRate(turns);
        double perSecond = rated.stream().mapToLong(Turn::calls).sum()
                * 1e9
                / rated.stream().mapToLong(Turn::nanos).sum();
        return new Cell.Round(
                turns.get(0).round(),
                perSecond,
                null,
                kind == RunKind.HTTP ? Figures.of(turns).timedByJmeter() : Figures.of(turns));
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
