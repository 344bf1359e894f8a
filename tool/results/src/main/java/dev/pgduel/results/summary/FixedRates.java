package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The warnings of turns at a fixed rate. */
final class FixedRates {
    private static final long LATE_MICROS = 1_000;

    private FixedRates() {}

    static Optional<Warning> generatorBehind(StoredRun run) {
        boolean byJmeter = run.manifest().timedByJmeter();
        // A stall of the machine makes one turn late. A generator that cannot keep its schedule is late in most.
        Stream<String> late = run.turns().stream()
                .filter(turn -> turn.kind() != Turn.Kind.SHORT)
                .collect(groupingBy(turn -> List.of(turn.contender(), turn.point())))
                .values()
                .stream()
                .filter(cell ->
                        byJmeter ? cell.stream().anyMatch(FixedRates::wasLate) : mostly(cell, FixedRates::wasLate))
                .map(cell -> cell.get(0).contender())
                .sorted();
        return listed(late)
                .map(
                        labels -> new Warning(
                                Warning.Kind.GENERATOR_BEHIND,
                                byJmeter
                                        ? "JMeter fell behind its schedule for " + labels
                                                + ", because all its threads were waiting for replies. It does not time that wait (coordinated omission), so no latency is given. Raise --threads, or lower --rate."
                                        : "The load generator fell behind its schedule for " + labels
                                                + ": its own late wake-ups were over 1 ms and over half of the p99. Latency includes them, so it is overstated. Use a quieter or larger machine."));
    }

    static boolean mostly(List<Turn> turns, Predicate<Turn> which) {
        return 2 * turns.stream().filter(which).count() > turns.size();
    }

    /** Whether the generator's own lateness made up much of a turn's p99. */
    static boolean wasLate(Turn turn) {
        return requireNonNullElse(turn.lateP99Micros(), 0L)
                > Math.max(LATE_MICROS, turn.latencyMicros().getValueAtPercentile(99) / 2);
    }

    static Optional<Warning> rateMissed(StoredRun run) {
        return listed(run.turns().stream()
                        .collect(groupingBy(turn -> List.of(turn.round(), turn.contender(), turn.point())))
                        .values()
                        .stream()
                        .map(Turn::sum)
                        .filter(round -> !round.keptUp()
                                || !ErrorCause.count(List.of(round), ErrorCause::isDropped)
                                        .isEmpty())
                        .map(Turn::contender)
                        .sorted())
                .map(swamped -> new Warning(
                        Warning.Kind.RATE_MISSED,
                        swamped
                                + (run.manifest().timedByJmeter()
                                        ? " got fewer requests than were due, because JMeter fell behind its schedule. It does not time that wait, so no latency is given."
                                        : " fell behind the rate that was offered. Latency there is that of a growing backlog, and would be higher in a longer run.")
                                + " Lower --rate, or raise --threads or --pool."));
    }

    static Optional<Warning> neverHeld(List<Cell> cells) {
        return listed(cells.stream()
                        .filter(cell -> cell.rounds().stream().anyMatch(round -> round.speed() == 0))
                        .map(Cell::contender))
                .map(never -> new Warning(
                        Warning.Kind.RATE_MISSED,
                        "In some round, " + never + " held the target at no rate that was tried. Raise --p99."));
    }

    private static Optional<String> listed(Stream<String> labels) {
        return Optional.of(Numbers.list(labels.distinct().toList())).filter(list -> !list.isEmpty());
    }
}
