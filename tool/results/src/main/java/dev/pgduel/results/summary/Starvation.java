package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** Finds rates that were won by serving some callers and leaving others to wait. */
public final class Starvation {
    /** A caller with less than this share of the mean caller's calls is starved. */
    private static final double STARVED_SHARE = 0.1;

    /** With fewer calls than this for each caller, chance alone leaves some with next to none. */
    private static final int LEAST_CALLS_PER_CALLER = 20;

    private Starvation() {}

    /** Of these cells, the one whose least served caller got least, if that one was starved. */
    public static Optional<Cell> worst(List<Cell> cells) {
        return cells.stream().filter(Starvation::isIn).min(Comparator.comparingDouble(Starvation::share));
    }

    /** Whether a caller of this cell was starved. One that waits makes no calls to be timed, which would flatter the percentiles. */
    public static boolean isIn(Cell cell) {
        return share(cell) < STARVED_SHARE
                && requireNonNullElse(cell.figures().calls(), 0L)
                        >= (long) LEAST_CALLS_PER_CALLER
                                * requireNonNullElse(cell.threads(), 1)
                                * cell.rounds().size();
    }

    static Optional<Warning> warning(List<Cell> cells) {
        List<String> starving = cells.stream()
                .filter(cell -> !cell.contender().equals(Manifest.CONTROL))
                .collect(groupingBy(Cell::contender, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .flatMap(own -> worst(own).map(worst -> sentence(own, worst)).stream())
                .toList();
        return starving.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Warning(
                                Warning.Kind.STARVED_CALLERS,
                                String.join(" ", starving)
                                        + " Percentiles would hide that wait, so they are left out there. Give --rate to measure it."));
    }

    /** Names every thread count at which one contender starved its callers. */
    private static String sentence(List<Cell> cells, Cell worst) {
        List<Integer> threads = cells.stream()
                .filter(Starvation::isIn)
                .map(cell -> requireNonNull(cell.threads()))
                .distinct()
                .sorted()
                .toList();
        return "Under " + worst.contender() + " at " + Numbers.list(threads) + " threads, some threads "
                + (share(worst) < 0.005
                        ? "hardly ever got a connection."
                        : "got as little as " + Math.round(100 * share(worst)) + "% of their share of the calls.");
    }

    private static double share(Cell cell) {
        return requireNonNullElse(cell.figures().slowestCallerShare(), 1.0);
    }
}
