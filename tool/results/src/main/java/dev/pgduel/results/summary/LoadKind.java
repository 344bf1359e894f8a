package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the calls of a run are sent, and all that follows from it. What needs another package's types goes through
 * {@link #match}, so a new kind does not compile until every such place has a case for it.
 */
public sealed interface LoadKind {
    /** One result for each kind. */
    interface Cases<R> {
        R of(ClosedLoop load);

        R of(FixedRate load);

        R of(Search load);

        R of(Sizing load);
    }

    <R> R match(Cases<R> cases);

    /** The calls in flight unless the user gives them. At a rate they are as many as Tomcat has threads. */
    default List<Integer> usualThreads(List<Integer> closedLoop) {
        return List.of(200);
    }

    /** The figures that contenders may be ranked by. The first that the run can measure is taken. */
    List<Metric> ranksBy();

    /** The costs that are compared with the baseline's. */
    default List<Metric> costs() {
        return List.of(Metric.P50, Metric.P95, Metric.P99, Metric.CPU, Metric.BYTES);
    }

    /** A chart of a report. */
    enum Plot {
        RATE,
        RATIO,
        LATENCY,
        COST,
        POOLS
    }

    /** The charts for this kind of load. The first stands beside the answer. */
    List<Plot> charts();

    /** The point of the cell that a turn belongs to. */
    default Point cellOf(Turn turn) {
        return turn.point();
    }

    /** Of one cell's turns in one round, those that its figures come from. */
    default List<Turn> counted(List<Turn> turns) {
        return turns;
    }

    /** The rate that those turns stand for. */
    default double perSecond(List<Turn> counted) {
        List<Turn> rated = Figures.givingRate(counted);
        return rated.stream().mapToLong(Turn::calls).sum()
                * 1e9
                / rated.stream().mapToLong(Turn::nanos).sum();
    }

    /** Returns the warnings that only this kind of load can have. */
    List<Warning> warnings(StoredRun run, List<Cell> cells);

    /** The target for the p99, where it has one. */
    default Optional<Duration> target() {
        return Optional.empty();
    }

    /** Whether it tries one size of pool after another, with only one open at a time. */
    default boolean sizesPools() {
        return false;
    }

    static LoadKind of(boolean rateGiven, @Nullable Duration p99) {
        if (p99 == null) {
            return rateGiven ? new FixedRate() : new ClosedLoop();
        }
        return rateGiven ? new Sizing(p99) : new Search(p99);
    }

    static LoadKind of(StoredRun run) {
        Long searched = run.manifest().p99TargetMicros();
        Long sized = run.manifest().sizingTargetMicros();
        if (searched != null) {
            return new Search(Duration.of(searched, ChronoUnit.MICROS));
        }
        return sized != null
                ? new Sizing(Duration.of(sized, ChronoUnit.MICROS))
                : of(run.turns().stream().anyMatch(turn -> turn.point().rate() != null), null);
    }

    /** Each reply sends the next call. */
    record ClosedLoop() implements LoadKind {
        @Override
        public <R> R match(Cases<R> cases) {
            return cases.of(this);
        }

        @Override
        public List<Integer> usualThreads(List<Integer> closedLoop) {
            return closedLoop;
        }

        @Override
        public List<Metric> ranksBy() {
            return List.of(Metric.RATE);
        }

        @Override
        public List<Plot> charts() {
            return List.of(Plot.RATIO, Plot.RATE, Plot.LATENCY, Plot.COST);
        }

        @Override
        public List<Warning> warnings(StoredRun run, List<Cell> cells) {
            return Comparisons.idleSamples(cells, "round").stream().toList();
        }
    }

    /** Calls arrive at a given rate, whatever the replies do. All that keep up have the same rate, so latency is the result. */
    record FixedRate() implements LoadKind {
        @Override
        public <R> R match(Cases<R> cases) {
            return cases.of(this);
        }

        @Override
        public List<Metric> ranksBy() {
            return List.of(Metric.P99, Metric.P95, Metric.P50);
        }

        @Override
        public List<Plot> charts() {
            return List.of(Plot.LATENCY, Plot.COST);
        }

        @Override
        public List<Warning> warnings(StoredRun run, List<Cell> cells) {
            return Stream.of(
                            Comparisons.idleSamples(cells, "round"),
                            FixedRates.generatorBehind(run),
                            FixedRates.rateMissed(run))
                    .flatMap(Optional::stream)
                    .toList();
        }
    }

    /** Each contender's highest rate that holds a p99 is searched for. A cell's turns are its trials, at different rates. */
    record Search(Duration p99) implements LoadKind {
        @Override
        public <R> R match(Cases<R> cases) {
            return cases.of(this);
        }

        @Override
        public List<Metric> ranksBy() {
            return List.of(Metric.RATE);
        }

        /** Each contender ends at another rate, so its latency is not compared. */
        @Override
        public List<Metric> costs() {
            return List.of(Metric.CPU, Metric.BYTES);
        }

        @Override
        public List<Plot> charts() {
            return List.of(Plot.RATIO, Plot.RATE, Plot.LATENCY, Plot.COST);
        }

        @Override
        public Point cellOf(Turn turn) {
            return turn.point().withRate(null);
        }

        @Override
        public List<Turn> counted(List<Turn> turns) {
            return turns.stream()
                    .filter(turn -> turn.holds(TimeUnit.MICROSECONDS.convert(p99)))
                    .max(Comparator.comparing(Turn::point, Point.ORDER))
                    .stream()
                    .toList();
        }

        @Override
        public double perSecond(List<Turn> counted) {
            return counted.isEmpty() ? 0 : requireNonNull(counted.get(0).point().rate());
        }

        @Override
        public List<Warning> warnings(StoredRun run, List<Cell> cells) {
            return Stream.of(FixedRates.generatorBehind(run), FixedRates.neverHeld(cells))
                    .flatMap(Optional::stream)
                    .toList();
        }

        @Override
        public Optional<Duration> target() {
            return Optional.of(p99);
        }
    }

    /** A fixed rate with pools of several sizes, to find the smallest that holds a p99, and the cores that it takes. */
    record Sizing(Duration p99) implements LoadKind {
        @Override
        public <R> R match(Cases<R> cases) {
            return cases.of(this);
        }

        @Override
        public List<Metric> ranksBy() {
            return List.of(Metric.CPU);
        }

        /** The latency is held to the target, and not compared. */
        @Override
        public List<Metric> costs() {
            return List.of(Metric.CPU, Metric.BYTES);
        }

        @Override
        public List<Plot> charts() {
            return List.of(Plot.POOLS);
        }

        @Override
        public List<Warning> warnings(StoredRun run, List<Cell> cells) {
            return PoolSize.beyondTheMachine(run, cells, p99).stream().toList();
        }

        @Override
        public Optional<Duration> target() {
            return Optional.of(p99);
        }

        @Override
        public boolean sizesPools() {
            return true;
        }
    }
}
