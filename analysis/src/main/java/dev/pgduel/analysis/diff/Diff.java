package dev.pgduel.analysis.diff;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.Analysis;
import dev.pgduel.analysis.read.Sources;
import dev.pgduel.analysis.stats.Difference;
import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Metric;
import dev.pgduel.analysis.summary.RunSummary;
import dev.pgduel.analysis.summary.RunWarnings;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Cores;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.UnusableFileException;
import dev.pgduel.format.text.Numbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each cell's new speed over its old one. The two sides were not measured together, so it takes Welch's test. */
public record Diff(Outcome outcome, Analysis analysis) {
    /** What the gate says. */
    public enum Outcome {
        PASSED,
        FAILED,
        TOO_FEW_SAMPLES
    }

    /** One side, with its manifest if it is a run. */
    public record Side(Summary summary, @Nullable Manifest manifest, Set<String> stillWarming) {
        public static Side read(Path path, Sources sources) {
            if (!StoredRun.isRun(path)) {
                return new Side(sources.read(List.of(path)).summary(), null, Set.of());
            }
            StoredRun run = StoredRun.read(path);
            if (run.manifest().command().isSustained()) {
                throw new UnusableFileException(
                        path + " is a run of pgduel " + run.manifest().command()
                                + ", which has no rounds to judge a change by. Read it with pgduel report.");
            }
            return new Side(RunSummary.of(run, null), run.manifest(), RunWarnings.stillWarming(run));
        }
    }

    record Change(Cell cell, Difference difference) {}

    /** Compares the sides. With a share to fail over, the gate fails if any cell is surely slower by more than that. */
    public static Diff of(Side old, Side fresh, @Nullable Double failOver) {
        // Where each side has one placement, its cells are compared whatever that is, and the report names the change.
        boolean byCores = Stream.of(old, fresh)
                .anyMatch(side -> side.summary.cells().stream()
                                .map(Cell::cores)
                                .distinct()
                                .count()
                        > 1);
        Map<Object, Cell> before = new LinkedHashMap<>();
        old.summary.cells().stream()
                .filter(cell -> cell.score() == null || !cell.rounds().isEmpty())
                .forEach(cell -> before.put(key(cell, byCores), cell));
        List<Change> changes = new ArrayList<>();
        List<String> unmatched = new ArrayList<>();
        for (Cell cell : fresh.summary.cells()) {
            Cell earlier = before.remove(key(cell, byCores));
            if (earlier == null) {
                unmatched.add(DiffReport.name(cell) + " (new)");
            } else if (!cell.rounds().isEmpty() && !earlier.rounds().isEmpty()) {
                Difference found = Difference.welch(logs(cell, Metric.RATE), logs(earlier, Metric.RATE));
                boolean cold =
                        old.stillWarming.contains(cell.contender()) || fresh.stillWarming.contains(cell.contender());
                changes.add(new Change(cell, cold ? new Difference(found.mean(), 0, 0, 0) : found));
            }
        }
        before.values().forEach(cell -> unmatched.add(DiffReport.name(cell) + " (old)"));
        if (changes.isEmpty()) {
            throw new UnusableFileException(
                    "The two have no cell in common, so there is nothing to judge. Give results of the same contenders under the same conditions.");
        }

        double bound = Math.log(1 - requireNonNullElse(failOver, 0.0));
        boolean[] rejected = Verdict.holm(changes.stream()
                .mapToDouble(change -> isJudged(change) ? change.difference.pBelow(bound) : 1)
                .toArray());
        List<Change> failed = IntStream.range(0, changes.size())
                .filter(i -> rejected[i])
                .mapToObj(changes::get)
                .toList();
        long unjudged = changes.stream().filter(change -> !isJudged(change)).count();
        Outcome outcome = failOver != null && !failed.isEmpty()
                ? Outcome.FAILED
                : unjudged > 0 ? Outcome.TOO_FEW_SAMPLES : Outcome.PASSED;

        String by = failOver == null ? "" : " by more than " + Numbers.percent(failOver);
        List<String> answer = new ArrayList<>();
        if (!failed.isEmpty()) {
            answer.add("Slower" + by + ", with 95% confidence: "
                    + DiffReport.shortList(failed.stream()
                            .map(change -> DiffReport.name(change.cell))
                            .toList()) + ".");
        } else if (unjudged == 0) {
            long open = changes.stream()
                    .filter(change -> change.difference.ratio().estimate() < Math.exp(bound))
                    .count();
            answer.add("No cell is shown to be slower" + by + "."
                    + (open == 0 || failOver == null
                            ? ""
                            : " But " + open + " of " + changes.size()
                                    + " measured slower than that, within their noise: more samples would settle it."));
        }
        if (unjudged > 0) {
            answer.add(
                    "Too few samples to judge " + unjudged + " of " + Numbers.count(changes.size(), "cell")
                            + ". Each side needs " + Verdict.LEAST_SAMPLES
                            + " warmed rounds, forks or rows; for JTLs and pgbench logs, name a folder that holds that many tests.");
        }
        return new Diff(outcome, DiffReport.of(old, fresh, changes, answer, unmatched));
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

    private static boolean isJudged(Change change) {
        return change.difference.samples() >= Verdict.LEAST_SAMPLES;
    }

    /** A round in which no call succeeded counts as very slow, not as missing. */
    private static double[] logs(Cell cell, Metric metric) {
        return cell.rounds().stream()
                .mapToDouble(round -> Math.log(Math.max(metric.of(round), 1e-9)))
                .toArray();
    }
}
