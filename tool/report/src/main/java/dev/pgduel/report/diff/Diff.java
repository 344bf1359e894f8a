package dev.pgduel.report.diff;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.GateReport;
import dev.pgduel.report.read.Sources;
import dev.pgduel.results.gate.Change;
import dev.pgduel.results.gate.Gate;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.gate.Side;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.GateResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * New results against old ones, cell by cell.
 *
 * @param obstacles why some cells could not be judged
 */
public record Diff(GateResult.Outcome outcome, List<String> obstacles, Analysis analysis) {
    /** Names whatever is surely worse, and never fails. */
    public static Diff of(Side old, Side fresh) {
        return of(old, fresh, null);
    }

    /** Compares two results under a gate, which passes only what the figures show to be within the limits. */
    public static Diff gated(Side old, Side fresh, Limits limits) {
        return of(old, fresh, limits);
    }

    /** Reads one side: a run, a result file, or a folder of result files. */
    public static Side read(Path path, Sources sources) {
        if (!StoredRun.isRun(path)) {
            return new Side(sources.read(List.of(path)).summary(), null);
        }
        StoredRun run = StoredRun.read(path);
        if (!run.manifest().command().hasTurns()) {
            throw new UnusableFileException(
                    path + " is a run of pgduel " + run.manifest().command()
                            + ", which has no rounds to judge a change by. Read it with pgduel report.");
        }
        return Side.of(run);
    }

    private static Diff of(Side old, Side fresh, @Nullable Limits limits) {
        // Where each side has one placement, its cells are compared whatever that is, and the report names the change.
        boolean byCores = Stream.of(old, fresh)
                .anyMatch(side -> side.summary().cells().stream()
                                .map(Cell::cores)
                                .distinct()
                                .count()
                        > 1);
        Map<Object, Cell> before = new LinkedHashMap<>();
        comparable(old).forEach(cell -> before.putIfAbsent(key(cell, byCores), cell));
        List<Change> changes = new ArrayList<>();
        List<String> unmatched = new ArrayList<>();
        for (Cell cell : comparable(fresh)) {
            Cell earlier = before.remove(key(cell, byCores));
            if (earlier == null) {
                unmatched.add(Change.nameOf(cell) + " (new)");
            } else {
                changes.add(new Change(old, earlier, fresh, cell, Map.of(), null));
            }
        }
        if (changes.isEmpty()) {
            throw new UnusableFileException(
                    "The two have no measurement in common, so there is nothing to judge. Give results of the same contenders under the same conditions.");
        }
        List<String> lost = before.values().stream().map(Change::nameOf).toList();
        lost.forEach(name -> unmatched.add(name + " (old)"));
        if (limits == null) {
            Regressions worse = new Regressions(changes);
            List<String> answer =
                    worse.findings().isEmpty() ? List.of("No measurement is shown to be worse.") : worse.findings();
            return new Diff(
                    worse.obstacles().isEmpty() ? GateResult.Outcome.PASSED : GateResult.Outcome.UNDECIDED,
                    worse.obstacles(),
                    DiffReport.of(old, fresh, changes, answer, unmatched));
        }
        limits.onlyForServices().ifPresent(why -> {
            throw new UnusableFileException(why);
        });
        Gate gate = new Gate(changes, lost, List.of(), limits);
        Analysis table = DiffReport.of(old, fresh, changes, List.of(), unmatched);
        return new Diff(
                gate.outcome(),
                List.of(),
                GateReport.lead(
                        gate,
                        table,
                        "the old side",
                        samples -> samples + " more " + fresh.samples() + ", on each side"));
    }

    /** A JMH row that is neither a rate nor a time, such as a profiler's, is no cell to judge. */
    private static List<Cell> comparable(Side side) {
        List<Cell> cells = side.summary().cells().stream()
                .filter(cell -> cell.score() == null || !cell.rounds().isEmpty())
                .toList();
        if (cells.stream().map(cell -> key(cell, true)).distinct().count() < cells.size()) {
            throw new UnusableFileException(
                    "One side holds the same benchmark twice, with the same parameters, so it is not clear which to judge. Name one file for each side.");
        }
        return cells;
    }

    /** A JMH row is known by what the file calls it, for its label depends on the other rows beside it. */
    private static Object key(Cell cell, boolean byCores) {
        Cell.Score score = cell.score();
        return score == null
                ? List.of(
                        cell.contender(),
                        cell.point().withCores(byCores ? requireNonNullElse(cell.cores(), Cores.SHARED) : null))
                : Arrays.asList(score.benchmark(), score.mode(), score.params(), cell.threads());
    }
}
