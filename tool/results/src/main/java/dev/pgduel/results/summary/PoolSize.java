package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one contender needs to hold a target at a rate.
 *
 * @param pool the smallest that meets the target, if any does
 * @param recommendedPool for a user's own service, the pool to deploy, once every smaller one is known to miss
 * @param delayMicros the round trip that was added to the database's own
 * @param heldConnections the mean number that the service had taken from its pool, if that is HikariCP
 * @param cores those of the JVM with that pool: its CPU for a call times the rate. They have no interval, because
 *     the rounds of a run share the machine's speed of that hour, and so agree better than two runs do.
 * @param databaseCores the same for PostgreSQL, where its CPU can be read
 */
public record PoolSize(
        String contender,
        int rate,
        long targetMicros,
        @Nullable Integer pool,
        @Nullable Integer recommendedPool,
        long delayMicros,
        @Nullable Double heldConnections,
        @Nullable Interval cores,
        @Nullable Interval databaseCores,
        List<PoolVerdict> pools) {
    /** Twice the connections serve twice the load with no longer a wait, so this pool holds if calls come twice as often or take twice as long. */
    private static final int HEADROOM = 2;

    /** Sizes every rival at every rate that the machine could offer. */
    static List<PoolSize> of(StoredRun run, List<Cell> cells, Duration target, Set<String> untrusted) {
        return sweeps(run, cells).stream()
                .filter(sweep -> limit(run, cells, requireNonNull(sweep.get(0).rate()), target)
                        .isEmpty())
                .map(sweep ->
                        of(run, sweep, target, !untrusted.contains(sweep.get(0).contender())))
                .toList();
    }

    /** Each rival's cells at each rate, from the smallest pool on. */
    private static Collection<List<Cell>> sweeps(StoredRun run, List<Cell> cells) {
        return cells.stream()
                .filter(cell -> !cell.contender().equals(Manifest.CONTROL)
                        && !run.manifest().quick())
                .collect(groupingBy(
                        cell -> List.of(cell.contender(), requireNonNull(cell.rate())), LinkedHashMap::new, toList()))
                .values();
    }

    private static PoolSize of(StoredRun run, List<Cell> sweep, Duration target, boolean trusted) {
        List<PoolVerdict> verdicts = sweep.stream()
                .map(cell -> PoolVerdict.of(cell, run, target, trusted))
                .toList();
        Optional<Cell> smallest = IntStream.range(0, sweep.size())
                .filter(i -> verdicts.get(i).verdict() == PoolVerdict.Outcome.MEETS)
                .mapToObj(sweep::get)
                .findFirst();
        return new PoolSize(
                sweep.get(0).contender(),
                requireNonNull(sweep.get(0).rate()),
                PoolVerdict.micros(target),
                smallest.map(cell -> cell.point().pool()).orElse(null),
                smallest.filter(any -> run.manifest().command().measured().hasDeployablePool && isSmallest(verdicts))
                        .map(cell -> HEADROOM * requireNonNull(cell.point().pool()))
                        .orElse(null),
                requireNonNullElse(sweep.get(0).delayMicros(), 0L),
                heldConnections(run, sweep.get(0)),
                smallest.map(cell -> cores(cell, Metric.CPU::of)).orElse(null),
                smallest.map(cell -> cores(
                                cell,
                                round -> requireNonNullElse(
                                        round.figures().cost().postgresCpuMicrosPerCall(), 0.0)))
                        .orElse(null),
                verdicts);
    }

    /** Whether the first pool that meets the target is 1, or follows a pool of one less that misses it. Any smaller one then misses too. */
    private static boolean isSmallest(List<PoolVerdict> verdicts) {
        int missing = 0;
        for (PoolVerdict each : verdicts) {
            if (each.verdict() == PoolVerdict.Outcome.MEETS) {
                return each.pool() == missing + 1;
            }
            missing = each.verdict() == PoolVerdict.Outcome.MISSES ? each.pool() : missing;
        }
        return false;
    }

    /** Whether a pool meets the target, and every smaller one is known to miss it. */
    @JsonIgnore
    public boolean isSmallest() {
        return isSmallest(pools);
    }

    /** The pools that could still turn out to be the smallest, or to miss. */
    public List<PoolVerdict> undecided() {
        List<PoolVerdict> open = new ArrayList<>();
        for (PoolVerdict each : pools) {
            switch (each.verdict()) {
                case MEETS -> {
                    return open;
                }
                case MISSES -> open.clear();
                case UNDECIDED -> open.add(each);
            }
        }
        return open;
    }

    private static @Nullable Double heldConnections(StoredRun run, Cell cell) {
        OptionalDouble micros = run.manifest().servicesOf(cell.contender()).stream()
                .flatMap(service -> Stream.ofNullable(service.heldMicros()))
                .mapToLong(Long::longValue)
                .average();
        return micros.isPresent() ? micros.getAsDouble() * requireNonNull(cell.rate()) / 1e6 : null;
    }

    private static @Nullable Interval cores(Cell cell, ToDoubleFunction<Cell.Round> microsPerCall) {
        Interval cores = Interval.ofSamples(cell.rounds().stream()
                .mapToDouble(round -> microsPerCall.applyAsDouble(round) * requireNonNull(cell.rate()) / 1e6)
                .toArray());
        return cores.estimate() > 0 ? Interval.point(cores.estimate()) : null;
    }

    /** Says how this machine limited every rival at its largest pool, if no rival met the target with any pool. */
    private static Optional<String> limit(StoredRun run, List<Cell> cells, int rate, Duration target) {
        List<Optional<String>> limits = sweeps(run, cells).stream()
                .filter(sweep -> requireNonNull(sweep.get(0).rate()) == rate)
                .map(sweep -> PoolVerdict.machineLimit(sweep.get(sweep.size() - 1), run)
                        .filter(any -> of(run, sweep, target, true).pool == null))
                .toList();
        return limits.stream().allMatch(Optional::isPresent) ? limits.get(0) : Optional.empty();
    }

    static Optional<Warning> beyondTheMachine(StoredRun run, List<Cell> cells, Duration target) {
        List<String> rates = sweeps(run, cells).stream()
                .map(sweep -> requireNonNull(sweep.get(0).rate()))
                .distinct()
                .flatMap(
                        rate -> limit(run, cells, rate, target)
                                .map(why -> Numbers.plain(rate) + " calls a second, because " + why)
                                .stream())
                .toList();
        return rates.isEmpty()
                ? Optional.empty()
                : Optional.of(new Warning(
                        Warning.Kind.RATE_MISSED,
                        "This machine cannot offer " + String.join("; or ", rates)
                                + ". Nothing is sized at that rate. Lower --rate, or use a larger machine."));
    }

    /** The verdict on the pool that was chosen. */
    public Optional<PoolVerdict> chosen() {
        return pools.stream()
                .filter(each -> each.verdict() == PoolVerdict.Outcome.MEETS)
                .findFirst();
    }
}
