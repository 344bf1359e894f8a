package dev.pgduel.analysis.summary;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.format.Turn;
import java.util.List;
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
        @Nullable Double fastP99Micros) {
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
        this(calls, errors, latency, cost, null, null);
    }

    public static Figures of(List<Turn> turns) {
        Histogram latency = new Histogram(2);
        turns.forEach(turn -> latency.add(turn.latencyMicros()));
        Histogram fast = new Histogram(2);
        if (turns.stream().anyMatch(turn -> turn.fastLatency() != null)) {
            turns.forEach(turn -> fast.add(turn.fastLatencyMicros()));
        }
        Cost cost = new Cost(
                perCall(turns, 1, turn -> Optional.ofNullable(turn.jvm()).map(Turn.JvmUse::bytes)),
                perCall(turns, 1_000, turn -> Optional.ofNullable(turn.jvm()).map(Turn.JvmUse::cpuNanos)),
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
                Latency.of(fast).p99Micros());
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
}
