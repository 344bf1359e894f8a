package dev.pgduel.results.store;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the turns that a run cannot have had, and those that it lacks. */
public final class TurnChecks {
    private static final long LONGEST_TURN_NANOS = Duration.ofDays(7).toNanos();

    /** No driver makes a call in a nanosecond. */
    private static final double MOST_CALLS_PER_SECOND = 1e9;

    private final Manifest manifest;
    private final Set<String> labels;
    private final Set<Turn> seen = new HashSet<>();

    TurnChecks(Manifest manifest) {
        this.manifest = manifest;
        this.labels = manifest.progress().contenders().stream()
                .map(Manifest.Entry::label)
                .collect(toSet());
    }

    /** Checks the next turn of the file, and returns its fault if it has one. */
    Optional<String> fault(Turn turn) {
        Manifest.Progress progress = manifest.progress();
        Point point = turn.point();
        if (!labels.contains(turn.contender())) {
            return Optional.of("its contender is not in the manifest");
        }
        if (turn.round() < 1 || turn.round() > progress.rounds() + (progress.finished() ? 0 : 1)) {
            return Optional.of("the run has no round " + turn.round());
        }
        if (point.threads() == null
                || point.threads() < 1
                || Stream.of(point.pool(), point.rate()).anyMatch(count -> count != null && count < 1)) {
            return Optional.of("its threads, pool or rate cannot be");
        }
        if (turn.nanos() <= 0
                || turn.nanos() > LONGEST_TURN_NANOS
                || turn.perSecond() > MOST_CALLS_PER_SECOND
                || counts(turn).anyMatch(count -> count < 0)
                || turn.errors().containsValue(null)) {
            return Optional.of("a time or a count cannot be");
        }
        long timed = turn.latencyMicros().getTotalCount();
        // A caller that answers just as the window opens may be timed and not counted.
        boolean agrees = turn.role() == Turn.Role.RATE
                || point.rate() != null
                || Math.abs(timed - turn.calls()) <= point.threads();
        if (!agrees || !scriptsAgree(turn, timed) || turn.fastLatencyMicros().getTotalCount() > timed) {
            return Optional.of("its calls and its histogram disagree");
        }
        return seen.add(turn) || turn.calls() == 0 ? Optional.empty() : Optional.of("it repeats an earlier line");
    }

    private static boolean scriptsAgree(Turn turn, long timed) {
        List<Turn.Operation> scripts = turn.operations();
        return scripts == null
                || (scripts.stream().allMatch(each -> each != null && each.calls() >= 0 && each.errors() >= 0)
                        && scripts.stream().mapToLong(Turn.Operation::calls).sum() == turn.calls()
                        && scripts.stream()
                                        .mapToLong(each -> each.latencyMicros().getTotalCount())
                                        .sum()
                                == timed);
    }

    private static Stream<Long> counts(Turn turn) {
        Turn.JvmUse jvm = turn.jvm();
        Turn.OtherUse others = turn.others();
        return Stream.of(
                        Stream.of(
                                turn.calls(),
                                turn.discardedCalls(),
                                turn.point().delayMicros()),
                        turn.errors().values().stream(),
                        jvm == null
                                ? Stream.<Long>empty()
                                : Stream.of(
                                        jvm.cpuNanos(),
                                        jvm.bytes(),
                                        jvm.jitMillis(),
                                        jvm.waitingNanos(),
                                        jvm.waitingCpuNanos()),
                        others == null
                                ? Stream.<Long>empty()
                                : Stream.of(others.postgresCpuNanos(), others.generatorCpuNanos()))
                .flatMap(each -> each)
                .filter(Objects::nonNull);
    }

    /** In a whole round every contender has as many turns at every point as the others, unless a search added some. */
    public static Optional<Warning> missing(StoredRun run) {
        Manifest.Progress progress = run.manifest().progress();
        boolean searched = run.manifest().p99TargetMicros() != null;
        List<Turn> whole = run.turns().stream()
                .filter(turn -> turn.round() <= progress.rounds())
                .toList();
        Function<Turn, Point> point = turn -> searched ? turn.point().withRate(null) : turn.point();
        Map<List<Object>, Long> counts = whole.stream()
                .collect(groupingBy(turn -> List.of(turn.round(), point.apply(turn), turn.contender()), counting()));
        Set<Point> points = whole.stream().map(point).collect(toSet());
        // A ceiling with no database may have played in the first round alone.
        Set<String> later = whole.stream()
                .filter(turn -> turn.round() > 1)
                .map(Turn::contender)
                .collect(toSet());
        long cellsOfPoint = progress.contenders().stream()
                .mapToLong(entry -> entry.name().equals(Manifest.NO_DATABASE) && !later.contains(entry.label())
                        ? Math.min(1, progress.rounds())
                        : progress.rounds())
                .sum();
        boolean uneven = counts.size() != cellsOfPoint * points.size()
                || (progress.rounds() > 0 && whole.isEmpty())
                || (!searched
                        && counts.entrySet().stream()
                                .collect(groupingBy(
                                        cell -> cell.getKey().subList(0, 2), mapping(Map.Entry::getValue, toSet())))
                                .values()
                                .stream()
                                .anyMatch(each -> each.size() > 1));
        // Sizing gives no more turns to a pool that clearly misses, nor a gate to a contender that it has decided.
        return (uneven && run.manifest().sizingTargetMicros() == null && progress.gate() == null)
                        || (progress.turns() != null && progress.turns() != whole.size())
                ? Optional.of(
                        new Warning(
                                Warning.Kind.MISSING_TURNS,
                                StoredRun.TURNS
                                        + " does not hold the turns that its whole rounds had, so there is no verdict. Restore it from a copy."))
                : Optional.empty();
    }
}
