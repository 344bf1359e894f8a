package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.pgduel.results.stats.Difference;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.text.Numbers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Whether one contender holds a target with one size of pool.
 *
 * @param p99Micros over the rounds, unless one of them had too few calls. It has no interval where that would span a factor of ten.
 * @param why for a pool that does not meet the target, the reason
 */
public record PoolVerdict(
        int pool,
        Outcome verdict,
        @Nullable Interval p99Micros,
        @Nullable String why) {
    /** A pool clearly misses if its p99 is this many times the target in most turns, which one stall cannot cause. */
    private static final int CLEARLY = 2;

    /** An interval whose ends lie this factor apart says nothing that a reader could use. */
    private static final int WIDEST_SHOWN = 10;

    private static final double SLOW_SHARE = 0.01;

    private static final double BUSY_CORES = 0.75;

    /** In JSON it is written in lower case. */
    public enum Outcome {
        MEETS,
        MISSES,
        UNDECIDED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Whether most turns of one cell fell behind or lay far from the target. One round can show that. */
    public static boolean clearlyMisses(List<Turn> turns, Duration target) {
        List<Turn> lasting = lasting(turns);
        return lasting.size() > 1
                && FixedRates.mostly(
                        lasting,
                        turn -> isSwamped(turn)
                                || turn.fastLatencyMicros().getValueAtPercentile(99) > CLEARLY * micros(target));
    }

    /**
     * Whether a pool broke the target in most of its rounds, and in at least three. An interval cannot serve here: the p99
     * of a nearly full pool varies twofold between rounds, so its interval reaches below a target that it never held.
     */
    private static boolean missesOften(List<Double> tailMicros, Duration target) {
        long broken = tailMicros.stream().filter(tail -> tail > micros(target)).count();
        return broken >= Verdict.LEAST_SAMPLES && 2 * broken > tailMicros.size();
    }

    /** Whether one cell's calls, taken together, have met the target. That guides the search, and is no verdict. */
    public static boolean holdsSoFar(List<Turn> turns, Duration target) {
        List<Turn> lasting = lasting(turns);
        return !lasting.isEmpty() && !isSwamped(Turn.sum(lasting)) && slowShare(lasting, target) <= SLOW_SHARE;
    }

    /** The share of the calls that took longer than the target. */
    private static double slowShare(List<Turn> turns, Duration target) {
        List<Histogram> micros = turns.stream().map(Turn::fastLatencyMicros).toList();
        double all =
                (double) micros.stream().mapToLong(Histogram::getTotalCount).sum();
        long inTime = micros.stream()
                .mapToLong(each -> each.getCountBetweenValues(0, micros(target)))
                .sum();
        return all == 0 ? 1 : 1 - inTime / all;
    }

    /**
     * Whether under 1% of the calls are slower than the target, with 95% confidence. That is what a p99 promises. The rounds'
     * own p99s would test it poorly, since a single pause of the JVM can multiply the p99 of one round.
     */
    private static boolean meets(List<Turn> turns, Duration target) {
        double[] shares = turns.stream().collect(groupingBy(Turn::round)).values().stream()
                .mapToDouble(round -> slowShare(round, target))
                .toArray();
        return Difference.ofMean(shares).pBelow(SLOW_SHARE) <= Difference.ALPHA;
    }

    static PoolVerdict of(Cell cell, StoredRun run, Duration target, boolean trusted) {
        List<Turn> turns = lasting(cell, run);
        List<Double> tails = turns.stream().collect(groupingBy(Turn::round)).values().stream()
                .map(round -> Figures.of(round).sample().p99Micros())
                .toList();
        Interval p99 = tails.isEmpty() || tails.stream().anyMatch(Objects::isNull)
                ? null
                : Interval.ofSamples(
                        tails.stream().mapToDouble(Double::doubleValue).toArray());
        boolean judged = trusted && p99 != null && tails.size() >= Verdict.LEAST_SAMPLES;
        int pool = requireNonNull(cell.point().pool());
        int inFlight = requireNonNull(cell.threads());
        for (Manifest.Service service : run.manifest().servicesOf(cell.contender())) {
            if (service.safeRequests(pool) < inFlight) {
                return new PoolVerdict(
                        pool,
                        Outcome.MISSES,
                        null,
                        "one request holds " + service.connectionsAtOnce() + " connections at once, so " + inFlight
                                + " requests in flight can deadlock any pool under "
                                + (inFlight * (service.connectionsAtOnce() - 1) + 1)
                                + ". Change that request, or limit the service's request threads and give that limit as --threads");
            }
        }
        Interval shown =
                p99 != null && p99.margin() + 1 >= Math.sqrt(WIDEST_SHOWN) ? Interval.point(p99.estimate()) : p99;
        if (judged && meets(turns, target) && !isSwamped(Turn.sum(turns))) {
            return new PoolVerdict(pool, Outcome.MEETS, shown, null);
        }
        boolean clearly = clearlyMisses(turns, target);
        if (clearly || (judged && missesOften(tails, target))) {
            // Warming only slows a JVM, so it casts doubt on a narrow miss, and none on a target that is met.
            return clearly || !RunWarnings.stillWarming(run).contains(cell.contender())
                    ? new PoolVerdict(pool, Outcome.MISSES, shown, cause(cell, run, target))
                    : new PoolVerdict(
                            pool, Outcome.UNDECIDED, shown, "it missed the target while its JVM was still warming");
        }
        return new PoolVerdict(
                pool,
                Outcome.UNDECIDED,
                shown,
                !trusted
                        ? "its figures cannot be trusted, as the warnings say"
                        : p99 == null
                                ? "a round had too few calls for a p99"
                                : !judged
                                        ? "it has too few rounds"
                                        : meets(turns, target)
                                                ? "it fell behind at times"
                                                : "its p99 was "
                                                        + Numbers.list(tails.stream()
                                                                .sorted()
                                                                .map(Numbers::time)
                                                                .toList())
                                                        + " in the rounds, so it may lie on either side of the target");
    }

    private static String cause(Cell cell, StoredRun run, Duration target) {
        Optional<String> machine = machineLimit(cell, run);
        if (machine.isPresent()) {
            return machine.get();
        }
        if (FixedRates.mostly(lasting(cell, run), PoolVerdict::isSwamped)) {
            return "its connections cannot serve that many calls, so a backlog grew";
        }
        // By Little's law. With few of its connections in use on average, a larger pool helps only if the tail says so.
        Figures own = Figures.of(lasting(cell, run));
        double inFlight =
                requireNonNull(cell.rate()) * requireNonNullElse(own.latency().meanMicros(), 0.0) / 1e6;
        boolean largerHelps = run.turns().stream()
                .anyMatch(turn -> turn.kind() != Turn.Kind.SHORT
                        && turn.contender().equals(cell.contender())
                        && turn.point().withPool(cell.point().pool()).equals(cell.point())
                        && requireNonNull(turn.point().pool())
                                > requireNonNull(cell.point().pool())
                        && turn.holds(micros(target)));
        if (largerHelps || 2 * inFlight > requireNonNull(cell.point().pool())) {
            return "calls waited for a connection";
        }
        Double database = own.cost().postgresCpuMicrosPerCall();
        double cpuMicros = requireNonNullElse(own.cost().cpuMicrosPerCall(), 0.0) + requireNonNullElse(database, 0.0);
        String spentOn = 2 * cpuMicros > requireNonNullElse(own.latency().meanMicros(), 0.0)
                ? "on the CPU"
                : requireNonNullElse(cell.delayMicros(), 0L) > 0 || database == null
                        ? "waiting for the network or the database"
                        : "waiting";
        return "the calls themselves take too long, mostly " + spentOn + ", so a larger pool would not help";
    }

    /** How this machine held a cell back, if it did. */
    static Optional<String> machineLimit(Cell cell, StoredRun run) {
        List<Turn> turns = lasting(cell, run);
        Manifest.Machine machine = run.manifest().machine();
        double nanos = (double) turns.stream().mapToLong(Turn::nanos).sum();
        double client = turns.stream()
                        .map(Turn::jvm)
                        .filter(Objects::nonNull)
                        .mapToLong(Turn.JvmUse::cpuNanos)
                        .sum()
                / nanos;
        double server = turns.stream()
                        .map(Turn::others)
                        .filter(Objects::nonNull)
                        .mapToLong(use -> requireNonNullElse(use.postgresCpuNanos(), 0L))
                        .sum()
                / nanos;
        int own = cell.cores() == Cores.SPLIT ? requireNonNull(machine.clientCores()) : machine.cores();
        if (client >= BUSY_CORES * own) {
            return Optional.of("the JVM's cores were full");
        }
        if (own < machine.cores()
                ? server >= BUSY_CORES * (machine.cores() - own)
                : client + server >= BUSY_CORES * own) {
            return Optional.of("the database's cores were full");
        }
        return FixedRates.mostly(turns, FixedRates::wasLate)
                ? Optional.of("the load generator itself was late")
                : Optional.empty();
    }

    private static boolean isSwamped(Turn turn) {
        return !ErrorCause.count(List.of(turn), cause -> !cause.dependsOnValues())
                        .isEmpty()
                || !turn.keptUp();
    }

    private static List<Turn> lasting(Cell cell, StoredRun run) {
        int whole = Math.max(1, run.manifest().progress().rounds());
        return lasting(run.turns().stream()
                .filter(turn -> turn.contender().equals(cell.contender())
                        && turn.point().equals(cell.point())
                        && turn.round() <= whole)
                .toList());
    }

    private static List<Turn> lasting(List<Turn> turns) {
        return turns.stream().filter(turn -> turn.kind() != Turn.Kind.SHORT).toList();
    }

    static long micros(Duration time) {
        return TimeUnit.MICROSECONDS.convert(time);
    }
}
