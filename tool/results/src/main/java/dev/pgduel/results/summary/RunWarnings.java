package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Finds what is wrong with a run's own measurements. */
public final class RunWarnings {
    /** A JVM that compiles for more than this share of its measured time was not warm, whatever its warm-up showed. */
    private static final double BUSY_JIT_SHARE = 0.25;
    /** The share of one core that a waiting JVM may use. */
    private static final double IDLE_CORE_SHARE = 0.03;

    private RunWarnings() {}

    /** The contenders whose JVM was not warm in some round. */
    public static Set<String> stillWarming(StoredRun run) {
        Set<String> cold = new LinkedHashSet<>();
        run.manifest().progress().jvms().stream().filter(jvm -> !jvm.warm()).forEach(jvm -> cold.add(jvm.contender()));
        byContender(run).forEach((contender, turns) -> {
            if (sum(turns, Turn.JvmUse::jitMillis) * 1e6
                    > BUSY_JIT_SHARE
                            * (double) turns.stream().mapToLong(Turn::nanos).sum()) {
                cold.add(contender);
            }
        });
        return cold;
    }

    static List<Warning> of(StoredRun run, Set<String> cold, List<Comparison> controls) {
        Manifest.Progress progress = run.manifest().progress();
        List<Warning> warnings = new ArrayList<>();
        incomplete(
                        progress,
                        Numbers.count(run.turns().size(), "measurement") + " and "
                                + Numbers.count(progress.rounds(), "whole round"))
                .ifPresent(warnings::add);
        if (run.cutOff()) {
            warnings.add(new Warning(
                    Warning.Kind.TRUNCATED, StoredRun.TURNS + " ends in the middle of a line, which is left out."));
        }
        if (run.manifest().quick()) {
            warnings.add(new Warning(
                    Warning.Kind.SMOKE_TEST,
                    "A smoke test does not warm its JVMs, so its rates say nothing about the contenders."));
        } else {
            if (!cold.isEmpty()) {
                warnings.add(new Warning(
                        Warning.Kind.STILL_WARMING,
                        "A JVM of " + Numbers.list(cold)
                                + " was still warming when it was measured, so it may look worse than it is, and its comparisons are"
                                + " inconclusive. Raise --max-warmup, or quieten the machine."));
            }
            notIdle(run).ifPresent(warnings::add);
        }
        warnings.addAll(errors(run));
        controls.stream()
                .filter(control -> control.verdict().differs())
                .findFirst()
                .ifPresent(
                        control -> warnings.add(
                                new Warning(
                                        Warning.Kind.CONTROL_DIFFERS,
                                        "The control differs from " + control.baseline()
                                                + (control.threads() == null
                                                        ? " overall"
                                                        : " at " + Numbers.count(control.threads(), "thread"))
                                                + ", though it is the same code. Trust no verdict of this run: repeat it on a quieter machine.")));
        warnings.addAll(progress.warnings());
        return warnings;
    }

    static Optional<Warning> incomplete(Manifest.Progress progress, String held) {
        String why = requireNonNullElse(progress.failure(), "It was killed, or is still going.");
        return Optional.of(
                        new Warning(Warning.Kind.INCOMPLETE, "The run did not finish. It holds " + held + ". " + why))
                .filter(any -> !progress.finished());
    }

    /** One warning for each cause. Calls that were dropped at a fixed rate have a warning of their own. */
    private static List<Warning> errors(StoredRun run) {
        Map<String, ErrorCause> causes = run.turns().stream()
                .flatMap(turn -> turn.errors().keySet().stream())
                .map(ErrorCause::of)
                .filter(cause -> !cause.isDropped())
                .collect(toMap(ErrorCause::code, cause -> cause, (first, later) -> first, TreeMap::new));
        return causes.values().stream()
                .map(cause -> new Warning(
                        Warning.Kind.ERRORS,
                        "Calls failed with " + cause + ", and count for no rate or latency: "
                                + Numbers.list(byContender(run).entrySet().stream()
                                        .flatMap(own -> ErrorCause.count(
                                                        own.getValue(),
                                                        each -> each.code().equals(cause.code()))
                                                .values()
                                                .stream()
                                                .map(count -> Numbers.plain(count) + " for " + own.getKey()))
                                        .toList())
                                + "."))
                .toList();
    }

    private static Optional<Warning> notIdle(StoredRun run) {
        List<String> busy = new ArrayList<>();
        byContender(run).forEach((contender, turns) -> {
            double share = sum(turns, Turn.JvmUse::waitingCpuNanos) / sum(turns, Turn.JvmUse::waitingNanos);
            // Under a few seconds of waiting, one tick of the CPU clock would look like work.
            if (share > IDLE_CORE_SHARE && sum(turns, Turn.JvmUse::waitingNanos) > 5e9) {
                busy.add(contender + " (" + Numbers.percent(share) + " of a core)");
            }
        });
        return busy.isEmpty()
                ? Optional.empty()
                : Optional.of(new Warning(
                        Warning.Kind.NOT_IDLE,
                        "While the others were being measured, " + Numbers.list(busy)
                                + " used CPU that they then lacked."));
    }

    private static double sum(List<Turn> turns, ToLongFunction<Turn.JvmUse> figure) {
        return (double) turns.stream()
                .map(Turn::jvm)
                .filter(Objects::nonNull)
                .mapToLong(figure)
                .sum();
    }

    private static Map<String, List<Turn>> byContender(StoredRun run) {
        return run.turns().stream().collect(groupingBy(Turn::contender, TreeMap::new, toList()));
    }
}
