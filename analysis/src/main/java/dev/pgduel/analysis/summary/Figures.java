package dev.pgduel.analysis.summary;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.format.Turn;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** What was counted over some turns. A figure is null where the source does not have it. */
public record Figures(
        @Nullable Long calls,
        @Nullable Long errors,
        @JsonUnwrapped Latency latency,
        @JsonUnwrapped Cost cost,
        @Nullable Double fastP50Micros,
        @Nullable Double fastP99Micros,
        @Nullable Double slowestCallerShare) {
    public static final Figures NONE = new Figures(null, null, Latency.NONE, Cost.NONE);

    /** What one call cost the contender's JVM, PostgreSQL and the load generator. */
    public record Cost(
            @Nullable Double bytesPerCall,
            @Nullable Double cpuMicrosPerCall,
            @Nullable Double postgresCpuMicrosPerCall,
            @Nullable Double generatorCpuMicrosPerCall) {
        public static final Cost NONE = new Cost(null, null, null, null);
    }

    public Figures(@Nullable Long calls, @Nullable Long errors, Latency latency, Cost cost) {
        this(calls, errors, latency, cost, null, null, null);
    }

    public static Figures of(List<Turn> turns) {
        Histogram latency = new Histogram(2);
        turns.forEach(turn -> latency.add(turn.latencyMicros()));
        Histogram fast = new Histogram(2);
        if (turns.stream().anyMatch(turn -> turn.fastLatency() != null)) {
            turns.forEach(turn -> fast.add(turn.fastLatencyMicros()));
        }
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
                        .orElse(null));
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
