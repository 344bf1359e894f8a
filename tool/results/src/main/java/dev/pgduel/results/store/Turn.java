package dev.pgduel.results.store;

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
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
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
 * @param latency an HdrHistogram of microseconds, compressed, in Base64; null for the short turns of a closed loop
 * @param jvm what the contender's JVM used; null where it ran elsewhere
 * @param fastLatency the same without the calls that are slow on purpose, where there are any
 * @param lateP99Micros at a fixed rate, how late the generator let the calls go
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

    /** How the file marks a {@link Kind}, in lower case. */
    public enum Role {
        RATE,
        LATENCY;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The kind of a turn, which decides the figures that it gives. */
    public enum Kind {
        /** One or more short turns. They give the rate and the costs. */
        SHORT,
        /** A long turn beside short ones. It gives the latency and the fairness. */
        LONG,
        /** A turn that is long enough to give every figure. */
        WHOLE
    }

    public Kind kind() {
        return role == null ? Kind.WHOLE : role == Role.RATE ? Kind.SHORT : Kind.LONG;
    }

    /** A turn that gives every figure, with only the counts so far. */
    public static Turn of(
            int round,
            String contender,
            Point point,
            long nanos,
            long calls,
            long discarded,
            Map<String, Long> errors,
            Histogram micros) {
        return ofShort(round, contender, point, nanos, calls, discarded, errors, 1)
                .withLatency(micros)
                .as(Kind.WHOLE);
    }

    /** Makes the record of one or more short turns, which holds only counts. */
    public static Turn ofShort(
            int round,
            String label,
            Point point,
            long nanos,
            long calls,
            long discarded,
            Map<String, Long> errors,
            int turns) {
        return new Turn(
                round, label, point, nanos, calls, discarded, errors, null, null, null, null, null, Role.RATE, turns,
                null, null);
    }

    /** The sum of some of one cell's short turns in one round. */
    public static Turn sum(List<Turn> turns) {
        Turn first = turns.get(0);
        Map<String, Long> errors = new TreeMap<>();
        turns.forEach(turn -> turn.errors.forEach((cause, count) -> errors.merge(cause, count, Long::sum)));
        Turn sum = ofShort(
                        first.round,
                        first.contender,
                        first.point,
                        total(turns, Turn::nanos),
                        total(turns, Turn::calls),
                        total(turns, Turn::discardedCalls),
                        errors,
                        (int) total(turns, turn -> requireNonNullElse(turn.shortTurns, 1)))
                .withOperations(Operation.byName(turns).entrySet().stream()
                        .map(script -> new Operation(
                                script.getKey(),
                                total(script.getValue(), Operation::calls),
                                total(script.getValue(), Operation::errors),
                                null,
                                Operation.statuses(script.getValue())))
                        .toList());
        List<JvmUse> uses =
                turns.stream().map(Turn::jvm).filter(Objects::nonNull).toList();
        return uses.isEmpty()
                ? sum
                : sum.withJvm(new JvmUse(
                        total(uses, JvmUse::cpuNanos),
                        total(uses, JvmUse::bytes),
                        total(uses, JvmUse::jitMillis),
                        total(uses, JvmUse::waitingNanos),
                        total(uses, JvmUse::waitingCpuNanos)));
    }

    /** The readings of a clock that ticks may be negative one by one. */
    private static <T> long total(List<T> items, ToLongFunction<T> figure) {
        return Math.max(0, items.stream().mapToLong(figure).sum());
    }

    /**
     * The calls of one script, or of one named request.
     *
     * @param latency encoded like the turn's own
     * @param statuses for a request, its replies by their HTTP status, with those of the ramp-up and the drain
     */
    public record Operation(
            String name,
            long calls,
            long errors,
            @Nullable String latency,
            @Nullable Map<Integer, Long> statuses) {
        public Operation {
            requireNonNull(name, "name");
        }

        /** The statuses of several turns of one request together, or null for a script. */
        public static @Nullable Map<Integer, Long> statuses(List<Operation> turns) {
            Map<Integer, Long> all = new TreeMap<>();
            turns.stream()
                    .flatMap(turn -> Stream.ofNullable(turn.statuses))
                    .forEach(each -> each.forEach((status, count) -> all.merge(status, count, Long::sum)));
            return all.isEmpty() ? null : all;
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

    /** A JVM's use of CPU and memory, scaled to the measured window, and its use while it waited for this turn. */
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

    /** Whether as many calls ended as were offered, give or take a Poisson schedule's own spread. */
    public boolean keptUp() {
        double offered = requireNonNullElse(point.rate(), 0) * (nanos / 1e9);
        return calls + errorCount() >= 0.97 * offered - 4 * Math.sqrt(offered);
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
        return edit(draft -> draft.jvm = use);
    }

    public Turn withOthers(OtherUse use) {
        return edit(draft -> draft.others = use);
    }

    public Turn withOperations(List<Operation> scripts) {
        return edit(draft -> draft.operations = scripts.isEmpty() ? null : scripts);
    }

    public Turn withDetails(@Nullable String fast, @Nullable Long lateMicros, @Nullable Double callerShare) {
        return edit(draft -> {
            draft.fastLatency = fast;
            draft.lateP99Micros = lateMicros;
            draft.slowestCallerShare = callerShare;
        });
    }

    public Turn withLatency(Histogram micros) {
        return edit(draft -> draft.latency = encode(micros));
    }

    /** Returns this turn without its latency. */
    public Turn untimed() {
        return withLatency(new Histogram(2));
    }

    public Turn as(Kind kind) {
        return edit(draft -> {
            draft.role = kind == Kind.WHOLE ? null : kind == Kind.SHORT ? Role.RATE : Role.LATENCY;
            draft.shortTurns = kind == Kind.SHORT ? shortTurns : null;
        });
    }

    /** A mutable copy of a turn's optional parts, from which a changed turn is made. */
    private final class Draft {
        @Nullable
        String latency = Turn.this.latency;

        @Nullable
        JvmUse jvm = Turn.this.jvm;

        @Nullable
        OtherUse others = Turn.this.others;

        @Nullable
        String fastLatency = Turn.this.fastLatency;

        @Nullable
        Long lateP99Micros = Turn.this.lateP99Micros;

        @Nullable
        Role role = Turn.this.role;

        @Nullable
        Integer shortTurns = Turn.this.shortTurns;

        @Nullable
        Double slowestCallerShare = Turn.this.slowestCallerShare;

        @Nullable
        List<Operation> operations = Turn.this.operations;
    }

    private Turn edit(Consumer<Draft> change) {
        Draft to = new Draft();
        change.accept(to);
        return new Turn(
                round,
                contender,
                point,
                nanos,
                calls,
                discardedCalls,
                errors,
                to.latency,
                to.jvm,
                to.others,
                to.fastLatency,
                to.lateP99Micros,
                to.role,
                to.shortTurns,
                to.slowestCallerShare,
                to.operations);
    }

    /** Whether the rate and the JVM's costs are taken from it. */
    public boolean givesRate() {
        return kind() != Kind.LONG;
    }
}
