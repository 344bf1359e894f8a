package dev.pgduel.analysis.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.Cell;
import dev.pgduel.analysis.summary.Comparison;
import dev.pgduel.analysis.summary.CostComparison;
import dev.pgduel.analysis.summary.CostMetric;
import dev.pgduel.analysis.summary.Figures;
import dev.pgduel.analysis.summary.Limit;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Cores;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the headline of a run of rounds. */
final class RunHeadline {
    /** As many sets of conditions as fit side by side in a terminal. */
    private static final int MOST_COLUMNS = 6;

    /** A comparison that needs more than this is too close to matter. */
    private static final int MOST_MORE_ROUNDS = 10;

    private final StoredRun run;
    private final Manifest manifest;
    private final Summary summary;
    private final boolean byLatency;
    private final List<Point> points;

    private RunHeadline(StoredRun run, Summary summary) {
        this.run = run;
        this.manifest = run.manifest();
        this.summary = summary;
        this.byLatency = summary.cells().get(0).rate() != null;
        this.points = byLatency
                ? summary.cells().stream()
                        .map(Cell::point)
                        .distinct()
                        .sorted(Point.ORDER)
                        .toList()
                : summary.conditions();
    }

    /** A smoke test has none, and neither has a run with no turns. */
    static @Nullable Headline of(StoredRun run, Summary summary) {
        return run.manifest().quick() || summary.cells().isEmpty() ? null : new RunHeadline(run, summary).headline();
    }

    private Headline headline() {
        RateStandings rates = new RateStandings(run, summary);
        List<List<Standing>> columns = points.stream()
                .limit(MOST_COLUMNS)
                .map(point -> manifest.progress().contenders().stream()
                        .filter(entry -> !entry.label().equals(Manifest.CONTROL) || byLatency)
                        .flatMap(entry -> (byLatency
                                        ? LatencyStandings.of(run, summary, entry.label(), point)
                                        : rates.of(entry, point))
                                .stream())
                        .sorted(Comparator.comparingDouble(Standing::rank))
                        .toList())
                .toList();
        return new Headline(
                title(),
                columns.size() == 1 ? list(columns.get(0)) : matrix(columns),
                scripts(columns),
                notes(columns),
                resumeRounds());
    }

    /** Each script's p99 at the most threads, where there is room for that. */
    private Table scripts(List<List<Standing>> columns) {
        List<Cell> cells = columns.get(0).stream()
                .filter(each -> !each.contender().equals(Manifest.CONTROL))
                .map(each -> summary.cellsOf(each.contender(), points.get(0).overall()))
                .filter(own -> !own.isEmpty())
                .map(own -> own.get(own.size() - 1))
                .filter(cell -> cell.figures().operations() != null)
                .toList();
        int count = cells.isEmpty()
                ? 0
                : requireNonNull(cells.get(0).figures().operations()).size();
        if (columns.size() > 1 || count < 2 || count > MOST_COLUMNS || cells.size() > MOST_COLUMNS) {
            return new Table(List.of(), List.of());
        }
        List<Table.Column<Cell>> all = new ArrayList<>(List.of(Table.Column.text(
                byLatency
                        ? "p99 of"
                        : "p99 at " + Numbers.count(requireNonNull(cells.get(0).threads()), "thread"),
                Cell::contender)));
        for (Figures.Operation script : requireNonNull(cells.get(0).figures().operations())) {
            all.add(Table.Column.figure(
                    script.name(),
                    cell -> requireNonNull(cell.figures().operations()).stream()
                            .filter(each -> each.name().equals(script.name()))
                            .flatMap(each -> Stream.ofNullable(each.p99Micros()))
                            .map(Numbers::time)
                            .findFirst()
                            .orElse("too few")));
        }
        return Table.of(cells, all);
    }

    private String title() {
        String name = manifest.workload().split(":", 2)[0];
        String workload = name.equals("echo")
                ? "an echo"
                : name.matches("rows?|transaction|mixed")
                        ? "the " + name + " workload"
                        : name.equals("scripts") ? "your scripts" : "your query";
        Long target = manifest.p99TargetMicros();
        Point first = points.get(0);
        List<String> shared = new ArrayList<>();
        String common = new Point(null, same(Point::pool), same(Point::delayMicros), same(Point::rate)).conditions();
        if (!common.isEmpty()) {
            shared.add(common);
        }
        if (manifest.server() != null && manifest.server().origin().startsWith("private") && !varies(Point::cores)) {
            shared.add(
                    first.cores() != Cores.SPLIT
                            ? "the database on the same cores"
                            : "the database on its own "
                                    + (manifest.machine().cores()
                                                            - requireNonNullElse(
                                                                    manifest.machine()
                                                                            .clientCores(),
                                                                    0)
                                                    == 1
                                            ? "core"
                                            : "cores"));
        }
        return (summary.has(Warning.Kind.CONTROL_DIFFERS)
                        ? "Do not act on this run: its control differs from its own baseline. "
                        : "")
                + (byLatency
                        ? "Lowest p99"
                        : target != null ? "Highest rate within a p99 of " + Numbers.time((double) target) : "Fastest")
                + " for " + workload + (manifest.command() == RunKind.HTTP ? " behind HTTP" : "")
                + (shared.isEmpty() ? "" : ", with " + Numbers.list(shared)) + ":";
    }

    private boolean varies(Function<Point, @Nullable Object> part) {
        return points.stream()
                        .map(point -> Optional.ofNullable(part.apply(point)))
                        .distinct()
                        .count()
                > 1;
    }

    private <T> @Nullable T same(Function<Point, @Nullable T> part) {
        return varies(part::apply) ? null : part.apply(points.get(0));
    }

    private static Table list(List<Standing> standings) {
        return new Table(
                List.of(
                        new Table.Heading("", false),
                        new Table.Heading("", true),
                        new Table.Heading("", true),
                        new Table.Heading("", false)),
                standings.stream()
                        .map(each -> List.of(
                                each.contender(), each.figure(), each.margin(), String.join("; ", each.remarks())))
                        .toList());
    }

    /** A column for each set of conditions, in the order of the first. */
    private Table matrix(List<List<Standing>> columns) {
        List<Table.Column<String>> all = new ArrayList<>(List.of(Table.Column.text("", label -> label)));
        for (int i = 0; i < columns.size(); i++) {
            Map<String, String> cells = columns.get(i).stream().collect(toMap(Standing::contender, Standing::brief));
            all.add(Table.Column.text(heading(points.get(i)), label -> cells.getOrDefault(label, "-")));
        }
        return Table.of(
                columns.stream()
                        .flatMap(List::stream)
                        .map(Standing::contender)
                        .distinct()
                        .toList(),
                all);
    }

    private String heading(Point point) {
        List<String> parts = new ArrayList<>();
        BiConsumer<Function<Point, @Nullable Object>, Supplier<String>> ifVaries = (part, words) -> {
            if (varies(part)) {
                parts.add(words.get());
            }
        };
        ifVaries.accept(
                Point::delayMicros, () -> Numbers.plain(requireNonNullElse(point.delayMicros(), 0L) / 1e3) + " ms");
        ifVaries.accept(Point::pool, () -> "pool " + point.pool());
        ifVaries.accept(Point::rate, () -> Numbers.orDash(point.rate()) + "/s");
        ifVaries.accept(Point::threads, () -> point.threads() + " in flight");
        ifVaries.accept(Point::cores, () -> point.cores() + " cores");
        return String.join(", ", parts);
    }

    private List<String> notes(List<List<Standing>> columns) {
        List<String> notes = new ArrayList<>();
        int rounds = manifest.progress().rounds();
        if (rounds < Verdict.LEAST_SAMPLES) {
            notes.add("Inconclusive: a verdict needs " + Verdict.LEAST_SAMPLES + " whole rounds, and this run has "
                    + rounds + ".");
        }
        if (columns.size() > 1 && !byLatency) {
            legend(columns).ifPresent(notes::add);
        }
        if (points.size() > columns.size()) {
            notes.add("--details has " + Numbers.count(points.size() - columns.size(), "more set") + " of conditions.");
        }
        if (varies(Point::cores) && !byLatency && rounds >= Verdict.LEAST_SAMPLES) {
            notes.add(dependsOnCores());
        }
        notes.addAll(LatencySentences.ofFastCalls(summary).stream()
                .limit(byLatency ? 0 : 1)
                .toList());
        if (manifest.command() == RunKind.HTTP && columns.size() == 1) {
            notes.add(limits());
        }
        notes.add(noise().strip());
        notes.add((rounds > 1 ? "Each \u00b1 is a 95% interval. " : "") + "The run has "
                + Numbers.count(rounds, "round") + ", on JDK " + manifest.jvm().version() + ".");
        notes.removeIf(String::isEmpty);
        return notes;
    }

    private Optional<String> legend(List<List<Standing>> columns) {
        String caveats =
                columns.stream().flatMap(List::stream).map(Standing::caveat).collect(joining());
        List<String> parts = new ArrayList<>();
        if (manifest.progress().contenders().stream().anyMatch(RunFacts::usesHikari)) {
            parts.add("pgjdbc's pool is HikariCP.");
        }
        parts.add(caveats.contains("?") ? "A ? is inconclusive." : "");
        parts.add(caveats.contains("!") ? "A ! starves some callers." : "");
        parts.add(
                caveats.contains("by load") ? "\"by load\" is slower at one thread count and faster at another." : "");
        parts.add(
                summary.contenders().stream().anyMatch(Summary.Footprint::pipelined)
                        ? "With pipelining, one slow query delays all those behind it."
                        : "");
        return Optional.of(parts.stream().filter(part -> !part.isEmpty()).collect(joining(" ")))
                .filter(text -> !text.isEmpty());
    }

    /** An inconclusive verdict on one side says nothing about the cores. */
    private String dependsOnCores() {
        Function<Comparison, String> word = each ->
                each.dependsOnLoad() ? "depends on load" : each.verdict().toString();
        List<String> changes = overall()
                .filter(split -> split.cores() == Cores.SPLIT)
                .flatMap(split -> summary
                        .comparison(split.contender(), split.point().withCores(Cores.SHARED))
                        .map(shared -> List.of(word.apply(split), word.apply(shared)))
                        .filter(words ->
                                !words.get(0).equals(words.get(1)) && !words.contains(Verdict.INCONCLUSIVE.toString()))
                        .map(words ->
                                split.contender() + " (split: " + words.get(0) + "; shared: " + words.get(1) + ")")
                        .stream())
                .distinct()
                .toList();
        return changes.isEmpty()
                ? "No verdict is shown to depend on the cores."
                : "The cores decide the verdict on " + Numbers.list(changes) + ".";
    }

    /** The control's widest miss, if the figures are against the run's own baseline. */
    private String noise() {
        if (byLatency || !manifest.baseline().equals(summary.baseline())) {
            return byLatency
                    ? "Verdicts are against " + summary.baseline() + ". The control is a second copy of "
                            + manifest.baseline() + "."
                    : "";
        }
        return summary.comparisons().stream()
                .filter(each -> each.contender().equals(Manifest.CONTROL) && each.threads() == null)
                .map(each -> requireNonNull(each.ratio()))
                .max(Comparator.comparingDouble(ratio -> Math.abs(Math.log(ratio.estimate()))))
                .map(ratio -> "A second copy of " + manifest.baseline() + " ran at "
                        + (Standing.times(ratio.estimate()) + " " + Standing.margin(ratio)).strip()
                        + ", which is the noise. ")
                .orElse("");
    }

    private Stream<Comparison> overall() {
        return summary.comparisons().stream()
                .filter(each -> each.threads() == null
                        && !each.contender().equals(Manifest.CONTROL)
                        && !isCeiling(each.contender()));
    }

    private boolean isCeiling(String label) {
        return manifest.progress().contenders().stream()
                .anyMatch(entry -> entry.label().equals(label) && entry.name().equals(Manifest.NO_DATABASE));
    }

    /** A run of the first format was made by another method, and cannot be resumed. */
    private @Nullable Integer resumeRounds() {
        int rounds = manifest.progress().rounds();
        if (manifest.format() < Manifest.FIRST_WITH_SHORT_TURNS) {
            return null;
        }
        if (rounds < Verdict.LEAST_SAMPLES) {
            return Verdict.LEAST_SAMPLES;
        }
        Stream<@Nullable Integer> needed = byLatency
                ? summary.costs().stream()
                        .filter(each -> each.metric() == CostMetric.P99
                                && each.threads() != null
                                && !each.contender().equals(Manifest.CONTROL)
                                && !isCeiling(each.contender()))
                        .map(CostComparison::moreRounds)
                : overall().filter(each -> !each.dependsOnLoad()).map(Comparison::moreRounds);
        return needed.filter(Objects::nonNull)
                .filter(more -> more <= MOST_MORE_ROUNDS)
                .max(Integer::compare)
                .map(more -> rounds + more)
                .orElse(null);
    }

    /** What held each stack back at the most threads. */
    private String limits() {
        Map<String, String> names = Map.of(
                "client",
                "the echo server's CPU",
                "server",
                "PostgreSQL",
                "jmeter",
                "JMeter",
                "pool",
                "the pool",
                "network",
                "the network");
        Map<String, List<String>> byLayer = requireNonNull(summary.causes()).limits().stream()
                .filter(limit -> !limit.contender().equals(Manifest.CONTROL) && !isCeiling(limit.contender()))
                .collect(groupingBy(
                        limit -> names.getOrDefault(limit.layer(), limit.layer()),
                        LinkedHashMap::new,
                        mapping(Limit::contender, toList())));
        return byLayer.isEmpty()
                ? ""
                : "The rate was limited by "
                        + (byLayer.size() == 1
                                ? byLayer.keySet().iterator().next()
                                : byLayer.entrySet().stream()
                                        .map(each -> each.getKey() + " for " + Numbers.list(each.getValue()))
                                        .collect(joining(", and by ")))
                        + ".";
    }
}
