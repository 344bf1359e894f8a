package dev.pgduel.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code turns.jsonl}: a turn, or the sum of several short ones.
 *
 * @param nanos the length of the window
 * @param calls the right replies that arrived in the window
 * @param discardedCalls those of the ramp-up and the drain
 * @param errors the failed calls, by cause
 * @param latency an HdrHistogram of microseconds, compressed, in Base64; null for short turns
 * @param jvm what the contender's JVM used; null where it ran elsewhere
 * @param fastLatency the same without the calls that are slow on purpose, where there are any
 * @param lateP99Micros at a fixed rate, how late the generator sent the calls that had a free lane
 * @param role null for a turn that gives every figure
 * @param shortTurns how many short turns this is the sum of
 * @param slowestCallerShare in a closed loop, the calls of the least served caller over the mean
 * @param operations the same calls by script, where the workload is the user's scripts
 */
public record Turn(
        int round,
        String contender,
        Point point,
        long nanos,
        long calls,
        long discardedCalls,
        Map<String, Long> errors,
        @Nullable String latency,
        @Nullable JvmUse jvm,
        @Nullable OtherUse others,
        @Nullable String fastLatency,
        @Nullable Long lateP99Micros,
        @Nullable Role role,
        @Nullable Integer shortTurns,
        @Nullable Double slowestCallerShare,
        @Nullable List<Operation> operations) {
    public Turn {
        requireNonNull(contender, "contender");
        requireNonNull(point, "point");
        requireNonNull(errors, "errors");
        if (role != Role.RATE) {
            requireNonNull(latency, "latency");
        }
    }

    /** What a turn counts for, where short and long turns share the work. In JSON it is written in lower case. */
    public enum Role {
        /** Short turns lie close together, so they give the rate and the costs. They cut off long waits. */
        RATE,
        /** A long turn gives the latency and the fairness. */
        LATENCY;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A turn that gives every figure, with only the counts so far. */
    public static Turn of(
            int round,
            String contender,
            Point point,
            long nanos,
            long calls,
            long discardedCalls,
            Map<String, Long> errors,
            Histogram latencyMicros) {
        return new Turn(
                round,
                contender,
                point,
                nanos,
                calls,
                discardedCalls,
                errors,
                encode(latencyMicros),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    /** The sum of one cell's short turns that followed each other closely. */
    public static Turn sum(List<Turn> turns) {
        Turn first = turns.get(0);
        Map<String, Long> errors = new TreeMap<>();
        turns.forEach(turn -> turn.errors.forEach((cause, count) -> errors.merge(cause, count, Long::sum)));
        ToLongFunction<ToLongFunction<Turn>> total =
                figure -> turns.stream().mapToLong(figure).sum();
        ToLongFunction<ToLongFunction<JvmUse>> used =
                figure -> total.applyAsLong(turn -> figure.applyAsLong(requireNonNull(turn.jvm)));
        JvmUse jvm = first.jvm == null
                ? null
                : new JvmUse(
                        Math.max(0, used.applyAsLong(JvmUse::cpuNanos)),
                        used.applyAsLong(JvmUse::bytes),
                        used.applyAsLong(JvmUse::jitMillis),
                        used.applyAsLong(JvmUse::waitingNanos),
                        Math.max(0, used.applyAsLong(JvmUse::waitingCpuNanos)));
        return new Turn(
                first.round,
                first.contender,
                first.point,
                total.applyAsLong(Turn::nanos),
                total.applyAsLong(Turn::calls),
                total.applyAsLong(Turn::discardedCalls),
                errors,
                null,
                jvm,
                null,
                null,
                null,
                Role.RATE,
                turns.size(),
                null,
                first.operations == null
                        ? null
                        : Operation.byName(turns).entrySet().stream()
                                .map(script -> new Operation(
                                        script.getKey(),
                                        script.getValue().stream()
                                                .mapToLong(Operation::calls)
                                                .sum(),
                                        script.getValue().stream()
                                                .mapToLong(Operation::errors)
                                                .sum(),
                                        null))
                                .toList());
    }

    /** The calls of one script. Its latency is encoded like the turn's own. */
    public record Operation(
            String name, long calls, long errors, @Nullable String latency) {
        public Operation {
            requireNonNull(name, "name");
        }

        /** The scripts of some turns, in their order. */
        public static Map<String, List<Operation>> byName(List<Turn> turns) {
            return turns.stream()
                    .flatMap(turn -> Stream.ofNullable(turn.operations))
                    .flatMap(List::stream)
                    .collect(groupingBy(Operation::name, LinkedHashMap::new, toList()));
        }

        public Histogram latencyMicros() {
            return latency == null ? new Histogram(2) : decode(latency);
        }
    }

    /** What a JVM used over a stretch as long as the window, and while it waited for this turn. */
    public record JvmUse(long cpuNanos, long bytes, long jitMillis, long waitingNanos, long waitingCpuNanos) {}

    /** The CPU of PostgreSQL and of the load generator over a stretch as long as the window, where it can be read. */
    public record OtherUse(
            @Nullable Long postgresCpuNanos, @Nullable Long generatorCpuNanos) {}

    public static String encode(Histogram latencyMicros) {
        ByteBuffer buffer = ByteBuffer.allocate(latencyMicros.getNeededByteBufferCapacity());
        int length = latencyMicros.encodeIntoCompressedByteBuffer(buffer);
        return Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), length));
    }

    public Histogram latencyMicros() {
        return latency == null ? new Histogram(2) : decode(latency);
    }

    public Histogram fastLatencyMicros() {
        return fastLatency == null ? latencyMicros() : decode(fastLatency);
    }

    /** Whether it answered as many calls as were offered, give or take a Poisson schedule's own spread. */
    public boolean keptUp() {
        double offered = requireNonNullElse(point.rate(), 0) * (nanos / 1e9);
        return calls >= 0.97 * offered - 4 * Math.sqrt(offered);
    }

    /** Whether a turn at a fixed rate met a target for its p99, with no call lost. */
    public boolean holds(long p99Micros) {
        return errors.isEmpty() && calls > 0 && keptUp() && fastLatencyMicros().getValueAtPercentile(99) <= p99Micros;
    }

    public static Histogram decode(String encoded) {
        try {
            return Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(encoded)), 0);
        } catch (DataFormatException | RuntimeException e) {
            throw new IllegalArgumentException("its histogram is damaged", e);
        }
    }

    public double perSecond() {
        return calls * 1e9 / nanos;
    }

    public long errorCount() {
        return errors.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The window's share, by calls, of something that was used over the whole turn. */
    public long windowShare(long used) {
        return (long) (used * (calls / (double) Math.max(1, calls + discardedCalls)));
    }

    public Turn withJvm(JvmUse use) {
        return with(use, others, role, operations);
    }

    public Turn withOthers(OtherUse use) {
        return with(jvm, use, role, operations);
    }

    public Turn withOperations(List<Operation> scripts) {
        return with(jvm, others, role, scripts.isEmpty() ? null : scripts);
    }

    private Turn with(
            @Nullable JvmUse own, @Nullable OtherUse other, @Nullable Role use, @Nullable List<Operation> scripts) {
        return new Turn(
                round,
                contender,
                point,
                nanos,
                calls,
                discardedCalls,
                errors,
                latency,
                own,
                other,
                fastLatency,
                lateP99Micros,
                use,
                shortTurns,
                slowestCallerShare,
                scripts);
    }

    /** This turn as one that gives only the latency and the fairness. */
    public Turn forLatency() {
        return with(jvm, others, Role.LATENCY, operations);
    }

    /** Whether the rate and the JVM's costs are taken from it. */
    public boolean givesRate() {
        return role != Role.LATENCY;
    }
}
