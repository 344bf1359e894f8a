package dev.pgduel.analysis.summary;

import static java.util.Objects.requireNonNull;

import dev.pgduel.format.RunKind;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.Turn;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What is particular to turns at a fixed rate. */
final class FixedRates {
    private static final long LATE_MICROS = 1_000;

    private FixedRates() {}

    /** Of one round's search, the turn with the highest rate that held the target. */
    static Optional<Turn> highestHeld(List<Turn> turns, long targetMicros) {
        return turns.stream()
                .filter(turn -> turn.holds(targetMicros))
                .max(Comparator.comparing(turn -> requireNonNull(turn.point().rate())));
    }

    static List<Warning> warnings(StoredRun run, List<Cell> cells) {
        Long target = run.manifest().p99TargetMicros();
        List<Turn> turns =
                run.turns().stream().filter(turn -> turn.point().rate() != null).toList();
        List<Warning> warnings = new ArrayList<>();
        List<String> late = contenders(turns.stream()
                .filter(turn -> turn.lateP99Micros() != null
                        && turn.lateP99Micros()
                                > Math.max(LATE_MICROS, turn.latencyMicros().getValueAtPercentile(99) / 2)));
        if (!late.isEmpty() && run.manifest().command() == RunKind.HTTP) {
            warnings.add(
                    new Warning(
                            Warning.Kind.GENERATOR_BEHIND,
                            "JMeter fell behind its schedule for " + Numbers.list(late)
                                    + ", because all its threads were waiting for replies. It does not time that wait (coordinated omission), so the latency is understated. Raise --threads, or lower --rate."));
        } else if (!late.isEmpty()) {
            warnings.add(
                    new Warning(
                            Warning.Kind.GENERATOR_BEHIND,
                            "The load generator fell behind its schedule for " + Numbers.list(late)
                                    + ": in some turns its own late wake-ups were over 1 ms and over half of the p99. Latency includes them, so it is overstated. Use a quieter or larger machine."));
        }
        List<String> swamped = contenders(turns.stream().filter(turn -> target == null && !turn.keptUp()));
        if (!swamped.isEmpty()) {
            warnings.add(new Warning(
                    Warning.Kind.RATE_MISSED,
                    Numbers.list(swamped)
                            + (run.manifest().command() == RunKind.HTTP
                                    ? " got fewer requests than were due, because JMeter fell behind its schedule. It does not time that wait, so the latency is understated."
                                    : " fell behind the rate that was offered. Latency there is that of a growing backlog, and depends on the length of a turn.")
                            + " Lower --rate, or raise --threads or --pool."));
        }
        List<String> never = cells.stream()
                .filter(cell -> target != null && cell.rounds().stream().anyMatch(round -> round.speed() == 0))
                .map(Cell::contender)
                .distinct()
                .toList();
        if (!never.isEmpty()) {
            warnings.add(new Warning(
                    Warning.Kind.RATE_MISSED,
                    "In some round, " + Numbers.list(never)
                            + " held the target at no rate that was tried. Raise --p99."));
        }
        return warnings;
    }

    private static List<String> contenders(Stream<Turn> turns) {
        return turns.map(Turn::contender).distinct().sorted().toList();
    }
}
