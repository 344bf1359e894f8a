package dev.pgduel.results.summary;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.results.store.Turn;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The figures of some turns. A figure is null where the source does not have it. */
public record Figures(
        @Nullable Long calls,
        @Nullable Long errors,
        @JsonUnwrapped Latency latency,
        @JsonUnwrapped Cost cost,
        @Nullable Double fastP50Micros,
        @Nullable Double fastP99Micros,
        @Nullable Double slowestCallerShare,
        @Nullable List<Operation> operations,
        @JsonIgnore Sample sample) {
    public static final Figures NONE = new Figures(null, null, Latency.NONE, Cost.NONE);

    /** The cost of one call to the contender's JVM, to PostgreSQL and to the load generator. */
    public record Cost(
            @Nullable Double bytesPerCall,
            @Nullable Double cpuMicrosPerCall,
            @Nullable Double postgresCpuMicrosPerCall,
            @Nullable Double generatorCpuMicrosPerCall) {
        public static final Cost NONE = new Cost(null, null, null, null);
    }

    /** The calls of one of the user's scripts, or of one named request. */
    public record Operation(
            String name,
            long calls,
            long errors,
            double perSecond,
            @Nullable Double meanMicros,
            @Nullable Double p50Micros,
            @Nullable Double p95Micros,
            @Nullable Double p99Micros,
            @Nullable Map<Integer, Long> statuses) {
        private static Operation of(String name, List<Turn.Operation> turns, double seconds, Histogram micros) {
            Sample sample = Sample.of(micros);
            long calls = turns.stream().mapToLong(Turn.Operation::calls).sum();
            return new Operation(
                    name,
                    calls,
                    turns.stream().mapToLong(Turn.Operation::errors).sum(),
                    calls / seconds,
                    Latency.of(micros).meanMicros(),
                    sample.p50Micros,
                    sample.p95Micros,
                    sample.p99Micros,
                    Turn.Operation.statuses(turns));
        }

        private Operation withoutPercentiles() {
            return new Operation(name, calls, errors, perSecond, meanMicros, null, null, null, statuses);
        }
    }

    /** The percentiles that a round is compared by. They need fewer calls than those that are shown alone. */
    public record Sample(
            @Nullable Double p50Micros,
            @Nullable Double p95Micros,
            @Nullable Double p99Micros) {
        /** JMeter times in whole milliseconds, so a percentile below this cannot show a gap of a tenth. */
        private static final double LEAST_JMETER_MICROS = 10_000;

        static Sample of(Histogram micros) {
            Latency.Percentiles at = Latency.percentiles(micros, Latency.FEWEST_CALLS_BEYOND);
            return new Sample(at.micros(50), at.micros(95), at.micros(99));
        }

        private static @Nullable Double ofJmeter(@Nullable Double micros) {
            return micros != null && micros >= LEAST_JMETER_MICROS ? micros : null;
        }
    }

    /** Returns these figures as far as they hold for calls that JMeter timed. */
    Figures timedByJmeter() {
        return new Figures(
                calls,
                errors,
                latency,
                cost,
                fastP50Micros,
                fastP99Micros,
                slowestCallerShare,
                operations,
                new Sample(
                        Sample.ofJmeter(sample.p50Micros),
                        Sample.ofJmeter(sample.p95Micros),
                        Sample.ofJmeter(sample.p99Micros)));
    }

    public Figures(@Nullable Long calls, @Nullable Long errors, Latency latency, Cost cost) {
        this(
                calls,
                errors,
                latency,
                cost,
                null,
                null,
                null,
                null,
                new Sample(latency.p50Micros(), latency.p95Micros(), latency.p99Micros()));
    }

    public static Figures of(List<Turn> turns) {
        // A short turn cuts off every wait that is longer than itself, so it gives no latency.
        List<Turn> lasting =
                turns.stream().filter(turn -> turn.kind() != Turn.Kind.SHORT).toList();
        Histogram latency = merged(lasting, Turn::latencyMicros);
        Histogram fast = merged(
                lasting.stream().filter(turn -> turn.fastLatency() != null).toList(), Turn::fastLatencyMicros);
        Map<String, List<Turn.Operation>> timed = Turn.Operation.byName(lasting);
        List<Operation> operations = Turn.Operation.byName(turns).entrySet().stream()
                .map(script -> Operation.of(
                        script.getKey(),
                        script.getValue(),
                        turns.stream().mapToLong(Turn::nanos).sum() / 1e9,
                        merged(timed.getOrDefault(script.getKey(), List.of()), Turn.Operation::latencyMicros)))
                .toList();
        List<Turn> rated = givingRate(turns);
        Cost cost = new Cost(
                perCall(rated, 1, turn -> Optional.ofNullable(turn.jvm()).map(Turn.JvmUse::bytes)),
                perCall(rated, 1_000, turn -> Optional.ofNullable(turn.jvm()).map(Turn.JvmUse::cpuNanos)),
                perCall(turns, 1_000, turn -> Optional.ofNullable(turn.others()).map(Turn.OtherUse::postgresCpuNanos)),
                perCall(
                        turns,
                        1_000,
                        turn -> Optional.ofNullable(turn.others()).map(Turn.OtherUse::generatorCpuNanos)));
        return new Figures(
                turns.stream().mapToLong(Turn::calls).sum(),
                turns.stream().mapToLong(Turn::errorCount).sum(),
                Latency.of(latency),
                cost,
                Latency.of(fast).p50Micros(),
                Latency.of(fast).p99Micros(),
                turns.stream()
                        .map(Turn::slowestCallerShare)
                        .filter(Objects::nonNull)
                        .mapToDouble(Double::doubleValue)
                        .average()
                        .stream()
                        .boxed()
                        .findFirst()
                        .orElse(null),
                operations.isEmpty() ? null : operations,
                Sample.of(merged(lasting, Turn::fastLatencyMicros)));
    }

    /** Drops the percentiles, for when the timed calls do not stand for those that callers wanted to make. */
    Figures withoutPercentiles() {
        return new Figures(
                calls,
                errors,
                new Latency(
                        latency.meanMicros(), latency.minMicros(), null, null, null, null, null, latency.maxMicros()),
                cost,
                null,
                null,
                slowestCallerShare,
                operations == null
                        ? null
                        : operations.stream().map(Operation::withoutPercentiles).toList(),
                new Sample(null, null, null));
    }

    private static <T> Histogram merged(List<T> turns, Function<T, Histogram> micros) {
        Histogram all = new Histogram(2);
        turns.forEach(turn -> all.add(micros.apply(turn)));
        return all;
    }

    /** The turns that the rate and the JVM's costs come from. A round that was cut short may have only long ones. */
    static List<Turn> givingRate(List<Turn> turns) {
        return turns.stream().anyMatch(Turn::givesRate)
                ? turns.stream().filter(Turn::givesRate).toList()
                : turns;
    }

    private static @Nullable Double perCall(List<Turn> turns, double unit, Function<Turn, Optional<Long>> used) {
        long calls = turns.stream()
                .filter(turn -> used.apply(turn).isPresent())
                .mapToLong(Turn::calls)
                .sum();
        return calls == 0
                ? null
                : turns.stream().mapToLong(turn -> used.apply(turn).orElse(0L)).sum() / unit / calls;
    }

    public Figures with(Latency other) {
        return new Figures(calls, errors, other, cost);
    }

    /** The p99 of the calls that are not slow on purpose. */
    public @Nullable Double tailMicros() {
        return fastP99Micros != null ? fastP99Micros : latency.p99Micros();
    }
}
