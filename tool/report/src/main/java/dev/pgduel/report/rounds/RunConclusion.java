package dev.pgduel.report.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.pgduel.report.document.Conclusion;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.FailedCalls;
import dev.pgduel.results.summary.Figures;
import dev.pgduel.results.summary.Starvation;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws the conclusion of a run of rounds. */
final class RunConclusion {
    /** As many sets of conditions as fit side by side in a terminal. */
    private static final int MOST_COLUMNS = 6;

    /** A comparison that needs more than this is too close to matter. */
    private static final int MOST_MORE_ROUNDS = 10;

    private final Manifest manifest;
    private final Summary summary;
    private final Ranking ranking;
    private final List<Point> points;

    RunConclusion(Manifest manifest, Summary summary, Ranking ranking) {
        this.manifest = manifest;
        this.summary = summary;
        this.ranking = ranking;
        this.points = ranking.points();
    }

    Conclusion draw() {
        Manifest.Progress progress = manifest.progress();
        if (manifest.command() == RunKind.EXPLAIN) {
            return Conclusion.of(EvidenceSections.sentences(progress.why()));
        }
        List<String> cautions = cautions();
        if (progress.finished()
                && progress.gate() != null
                && summary.cells().isEmpty()
                && !summary.requests().isEmpty()) {
            cautions.add("Nothing was timed, because no timing could change that.");
            return Conclusion.of(cautions);
        }
        if (manifest.quick() || points.isEmpty()) {
            cautions.add(
                    !manifest.quick()
                            ? (summary.cells().isEmpty()
                                    ? "The run ended before it measured anything."
                                    : "Nothing is sized, because this machine cannot offer the rate.")
                            : "This was a smoke test"
                                    + (progress.finished()
                                            ? ": " + summary.measured().smokeTestShows + "."
                                            : ", and it did not finish.")
                                    + " It compares nothing. Run without --quick for an answer.");
            return Conclusion.of(cautions);
        }
        List<List<Standing>> columns = points.stream()
                .limit(MOST_COLUMNS)
                .map(point -> progress.contenders().stream()
                        .flatMap(entry -> ranking.of(entry, point).stream())
                        .map(each -> summary.failedCallsOf(each.contender())
                                .map(each::with)
                                .orElse(each))
                        .sorted(Comparator.comparingDouble(Standing::rank))
                        .toList())
                .toList();
        return new Conclusion(
                cautions,
                title(),
                columns.size() == 1 ? list(columns.get(0)) : matrix(columns),
                columns.size() == 1 ? scripts(columns.get(0)) : Table.EMPTY,
                progress.rounds() < Verdict.LEAST_SAMPLES && summary.labels().size() > 1
                        ? List.of("The ranking is inconclusive: it needs " + Verdict.LEAST_SAMPLES
                                + " whole rounds, and this run has " + progress.rounds() + ".")
                        : findings(),
                notes(columns),
                resumeRounds());
    }

    private List<String> findings() {
        ServiceReport service = new ServiceReport(manifest, summary);
        return Stream.of(
                        service.recommendations(),
                        ranking.findings(),
                        service.driverShare().stream().toList())
                .flatMap(List::stream)
                .toList();
    }

    private List<String> cautions() {
        List<String> cautions = new ArrayList<>();
        if (summary.has(Warning.Kind.CONTROL_DIFFERS)) {
            cautions.add("Do not act on this run: its control differs from its own baseline.");
        }
        // A gate's opening has said that already.
        summary.trust().doingOtherWork().stream()
                .sorted()
                .filter(label ->
                        !label.equals(Manifest.CONTROL) && manifest.progress().gate() == null)
                .forEach(label -> cautions.add(
                        label + " does other work than " + manifest.baseline() + ", so it gets no verdict."));
        if (!summary.failedCalls().isEmpty()) {
            cautions.add("Calls failed: "
                    + Numbers.list(summary.failedCalls().stream()
                            .map(each -> each.percent() + " for " + each.contender())
                            .toList())
                    + ". The figures count only those that succeeded.");
        }
        summary.failedCalls().stream()
                .filter(each -> each.servedBy() != null && !each.contender().equals(Manifest.CONTROL))
                .forEach(each -> cautions.add(
                        each.contender() + " fails calls that " + each.servedBy() + " serves, so it cannot win."));
        return cautions;
    }

    /** Each script's p99 at the most threads, where there is room for that. */
    private Table scripts(List<Standing> ranked) {
        List<Cell> cells = ranked.stream()
                .filter(each -> !each.contender().equals(Manifest.CONTROL))
                .flatMap(
                        each -> summary.cellsOf(each.contender(), points.get(0).overall()).stream()
                                .reduce((fewer, more) -> more)
                                .stream())
                .filter(cell -> cell.figures().operations() != null)
                .toList();
        List<Figures.Operation> scripts = cells.isEmpty()
                ? List.of()
                : requireNonNull(cells.get(0).figures().operations());
        if (scripts.size() < 2
                || scripts.size() > MOST_COLUMNS
                || cells.size() > MOST_COLUMNS
                || scripts.stream().allMatch(script -> script.p99Micros() == null && !Starvation.isIn(cells.get(0)))) {
            return Table.EMPTY;
        }
        List<Table.Column<Cell>> all = new ArrayList<>(List.of(Table.Column.text(
                cells.get(0).rate() != null
                        ? "p99 of"
                        : "p99 at " + Numbers.count(requireNonNull(cells.get(0).threads()), "thread"),
                Cell::contender)));
        for (Figures.Operation script : scripts) {
            all.add(Table.Column.figure(
                    script.name(),
                    cell -> requireNonNull(cell.figures().operations()).stream()
                            .filter(each -> each.name().equals(script.name()))
                            .flatMap(each -> Stream.ofNullable(each.p99Micros()))
                            .map(Numbers::time)
                            .findFirst()
                            .orElse(Starvation.isIn(cell) ? "-" : "too few calls")));
        }
        return Table.of(cells, all);
    }

    private String title() {
        String workload = switch (requireNonNullElse(manifest.workloadName(), "sql")) {
            case "echo" -> "an echo";
            case "sql" -> "your query";
            case "scripts" -> "your scripts";
            case "requests" -> "your service";
            default -> "the " + manifest.workloadName() + " workload";
        };
        List<String> shared = new ArrayList<>(
                new Point(null, same(Point::pool), same(Point::delayMicros), same(Point::rate)).eachCondition());
        if (manifest.server() != null && manifest.server().isPrivate() && !varies(Point::cores)) {
            int own = manifest.machine().cores()
                    - requireNonNullElse(manifest.machine().clientCores(), 0);
            shared.add("the database on "
                    + (points.get(0).cores() != Cores.SPLIT
                            ? "the same cores"
                            : own == 1 ? "its own core" : "its own cores"));
        }
        return ranking.title() + " for " + workload + (manifest.command() == RunKind.HTTP ? " behind HTTP" : "")
                + (shared.isEmpty() ? "" : ", with " + Numbers.list(shared)) + ":";
    }

    private boolean varies(Function<Point, @Nullable Object> part) {
        return points.stream().anyMatch(point -> !Objects.equals(part.apply(point), part.apply(points.get(0))));
    }

    private <T> @Nullable T same(Function<Point, @Nullable T> part) {
        return varies(part::apply) ? null : part.apply(points.get(0));
    }

    private Table list(List<Standing> ranked) {
        List<Table.Column<Standing>> all = new ArrayList<>(List.of(Table.Column.text("", Standing::contender)));
        List<Table.Heading> headings = ranking.headings();
        IntStream.range(0, headings.size())
                .forEach(i -> all.add(new Table.Column<>(
                        headings.get(i), each -> each.figures().get(i))));
        all.add(Table.Column.text("", each -> String.join("; ", each.remarks())));
        return Table.of(ranked, all);
    }

    /** A column for each set of conditions, in the order of the first. */
    private Table matrix(List<List<Standing>> columns) {
        List<Table.Column<String>> all = new ArrayList<>(List.of(Table.Column.text("", label -> label)));
        for (int i = 0; i < columns.size(); i++) {
            Map<String, String> cells = columns.get(i).stream().collect(toMap(Standing::contender, Standing::brief));
            all.add(Table.Column.text(heading(points.get(i)), label -> cells.getOrDefault(label, "-")));
        }
        all.add(Table.Column.text(
                "failed",
                label -> summary.failedCallsOf(label).map(FailedCalls::percent).orElse("")));
        return Table.of(
                columns.stream()
                        .flatMap(List::stream)
                        .map(Standing::contender)
                        .distinct()
                        .toList(),
                all);
    }

    private String heading(Point point) {
        return Stream.of(
                        varies(Point::delayMicros)
                                ? Numbers.plain(requireNonNullElse(point.delayMicros(), 0L) / 1e3) + " ms"
                                : "",
                        varies(Point::pool) ? "pool " + point.pool() : "",
                        varies(Point::rate) ? Numbers.orDash(point.rate()) + "/s" : "",
                        varies(Point::threads) ? point.threads() + " in flight" : "",
                        varies(Point::cores) ? point.cores() + " cores" : "")
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
    }

    private List<String> notes(List<List<Standing>> columns) {
        int rounds = manifest.progress().rounds();
        List<String> notes = new ArrayList<>(ranking.notes(columns));
        EvidenceSections.roundTrips(manifest.progress().why()).ifPresent(notes::add);
        if (points.size() > columns.size()) {
            notes.add("--details has " + Numbers.count(points.size() - columns.size(), "more set") + " of conditions.");
        }
        notes.add((rounds > 1
                                && !summary.has(Warning.Kind.SAME_JVM)
                                && (summary.labels().size() > 1
                                        || !summary.sizing().isEmpty())
                        ? "Each "
                                + (summary.sizing().isEmpty()
                                        ? "\u00b1"
                                        : summary.costs().isEmpty() ? "range" : "range and \u00b1")
                                + " is a 95% interval"
                                + (manifest.progress().gate() != null
                                                || manifest.progress().precision() != null
                                        ? " that allows for a look after every round. "
                                        : ". ")
                        : "")
                + "The run has " + Numbers.count(rounds, "round") + ", on JDK "
                + manifest.jvm().version() + ".");
        if (!summary.has(Warning.Kind.CONTROL_DIFFERS)) {
            ranking.choice().ifPresent(notes::add);
        }
        notes.removeIf(String::isEmpty);
        return notes;
    }

    /** A run that has no record of its inputs cannot be resumed. */
    private @Nullable Integer resumeRounds() {
        int rounds = manifest.progress().rounds();
        if (manifest.inputs() == null) {
            return null;
        }
        Set<String> rivals = manifest.progress().contenders().stream()
                .filter(Manifest.Entry::isRival)
                .map(Manifest.Entry::label)
                .collect(toSet());
        return rounds < Verdict.LEAST_SAMPLES
                ? Integer.valueOf(Verdict.LEAST_SAMPLES)
                : ranking.moreRounds(rivals)
                        .filter(more -> more <= MOST_MORE_ROUNDS)
                        .max(Integer::compare)
                        .map(more -> rounds + more)
                        .orElse(null);
    }
}
