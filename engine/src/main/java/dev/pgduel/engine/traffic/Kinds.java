package dev.pgduel.engine.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Sorts transactions into kinds that have the same statements, and keeps an even sample of each within a bounded memory. */
final class Kinds {
    static final String NO_PARAMETERS =
            "the log lacks its parameters: set log_parameter_max_length = -1, and log_error_verbosity = default";
    static final String SHORTENED = "the log has cut its parameters short: set log_parameter_max_length = -1";
    static final String OWN = "a driver's or a pool's own statement, which is no transaction of the service";

    private static final int MOST_KINDS = 5_000;
    private static final int MOST_CALLS = 10_000;
    private static final int MOST_BYTES = 64 << 20;
    private static final int LARGEST_CALL_BYTES = 1 << 20;
    private static final int MOST_LISTED = 1_000;

    /** The most statements that repeat together, as a loop's body does. */
    private static final int LONGEST_LOOP = 10;

    /** One transaction. Its first and last words are empty for a statement that ran alone. */
    record Call(String database, String begin, List<Logged> statements, String end) {
        long bytes() {
            long bytes = 100;
            for (Logged statement : statements) {
                bytes += statement.bytes();
            }
            return bytes;
        }
    }

    /** The transactions that one script stands for. */
    static final class Kind {
        final List<Call> sample = new ArrayList<>();
        long count;
        private int longestWithDots;

        /** A call that has every statement of the kind. */
        Call longest() {
            return Collections.max(sample, Comparator.comparing(call -> call.statements.size()));
        }

        /** Its first write, or else its first statement. */
        Shape main() {
            List<Shape> shapes =
                    longest().statements.stream().map(Logged::shape).toList();
            return shapes.stream()
                    .filter(shape -> shape.action().writes())
                    .findFirst()
                    .orElse(shapes.get(0));
        }
    }

    private final Map<List<String>, Kind> kinds = new LinkedHashMap<>();
    private final Map<List<String>, Long> leftOut = new LinkedHashMap<>();
    private final NavigableMap<Long, Long> byMinute = new TreeMap<>();
    private final Random random = new Random(0);
    private int capacity = MOST_CALLS;
    private long bytes;
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis = Long.MIN_VALUE;
    private int longestParameter;

    /** A call that the end of the file may have cut short counts only if its kind is known. */
    void add(Call call, long millis, boolean mayBeCut) {
        if (millis >= 0) {
            firstMillis = Math.min(firstMillis, millis);
            lastMillis = Math.max(lastMillis, millis);
            byMinute.merge(millis / 60_000, 1L, Long::sum);
        }
        for (Logged statement : call.statements) {
            String refusal =
                    statement.parameters().size() < statement.template().parameters()
                            ? NO_PARAMETERS
                            : statement.shape().refusal;
            if (refusal != null) {
                leaveOut(statement.shape(), refusal, 1);
                return;
            }
        }
        List<String> key = key(call);
        Kind kind = kinds.get(key);
        long size = call.bytes();
        String refusal = size > LARGEST_CALL_BYTES
                ? "its values are over the limit of 500,000 characters"
                : kind != null
                        ? null
                        : mayBeCut && !kinds.isEmpty()
                                ? "the log may be cut off inside it"
                                : kinds.size() >= MOST_KINDS || (capacity == 1 && bytes > MOST_BYTES)
                                        ? "the log has over " + Numbers.plain(kinds.size()) + " kinds of transaction"
                                        : null;
        if (refusal != null) {
            leaveOut(call.statements.get(0).shape(), refusal, 1);
            return;
        }
        if (kind == null) {
            kind = new Kind();
            kinds.put(key, kind);
            bytes += 8L
                    * call.statements.stream()
                            .map(Logged::shape)
                            .distinct()
                            .mapToInt(shape -> shape.pattern.length())
                            .sum();
        }
        noteLengths(kind, call);
        keep(kind, call, size);
    }

    /** Its statements, with each loop taken once. */
    private static List<String> key(Call call) {
        List<String> key = new ArrayList<>();
        for (Logged statement : call.statements) {
            key.add(statement.shape().family);
            for (int length = 1, size = key.size(); length <= LONGEST_LOOP && 2 * length <= size; length++) {
                if (key.subList(size - length, size).equals(key.subList(size - 2 * length, size - length))) {
                    key.subList(size - length, size).clear();
                    break;
                }
            }
        }
        key.addAll(List.of(call.database, call.begin, call.end));
        return key;
    }

    private void noteLengths(Kind kind, Call call) {
        for (Logged statement : call.statements) {
            for (String value : statement.parameters()) {
                if (value != null && value.endsWith("...")) {
                    kind.longestWithDots = Math.max(kind.longestWithDots, value.getBytes(UTF_8).length);

                } else if (value != null) {
                    longestParameter = Math.max(longestParameter, value.length());
                }
            }
        }
    }

    /** Every call has the same chance to be kept, so the sample has the log's skew. */
    private void keep(Kind kind, Call call, long size) {
        long place = kind.count++ < capacity ? kind.sample.size() : random.nextLong(kind.count);
        if (place < capacity) {
            bytes += size;
            if (place == kind.sample.size()) {
                kind.sample.add(call);
            } else {
                bytes -= kind.sample.set((int) place, call).bytes();
            }
        }
        while (bytes > MOST_BYTES && capacity > 1) {
            capacity = capacity * 3 / 4;
            kinds.values().stream()
                    .filter(each -> each.sample.size() > capacity)
                    .forEach(each -> {
                        Collections.shuffle(each.sample, random);
                        List<Call> dropped = each.sample.subList(capacity, each.sample.size());
                        bytes -= dropped.stream().mapToLong(Call::bytes).sum();
                        dropped.clear();
                    });
        }
    }

    /** The server ends a value that it cuts with three dots, and then no whole value is longer. */
    boolean isShortened(Kind kind) {
        return kind.longestWithDots >= longestParameter + 3 && kind.longestWithDots > 3;
    }

    void passOver(Shape shape) {
        leaveOut(shape, OWN, 1);
    }

    void leaveOut(Shape shape, String reason, long count) {
        List<String> key = List.of(shape.shown(), reason);
        leftOut.merge(
                leftOut.size() < MOST_LISTED || leftOut.containsKey(key) ? key : List.of("other statements", reason),
                count,
                Long::sum);
    }

    /** The most frequent first, each with its sample in a random order. */
    List<Kind> all() {
        kinds.values().forEach(kind -> Collections.shuffle(kind.sample, random));
        for (List<String> key : List.copyOf(kinds.keySet())) {
            Kind kind = kinds.get(key);
            if (kind != null) {
                takeEmptyLoops(key, kind);
            }
        }
        kinds.values().forEach(kind -> Collections.shuffle(kind.sample, random));
        return kinds.values().stream()
                .sorted(Comparator.comparing(kind -> -kind.count))
                .toList();
    }

    /** A query that finds no parents loads no children, and that is the same transaction with a loop of no turns. */
    private void takeEmptyLoops(List<String> key, Kind kind) {
        Set<String> repeated = new HashSet<>();
        for (Call call : kind.sample) {
            Set<String> seen = new HashSet<>();
            call.statements.stream()
                    .map(each -> each.shape().family)
                    .filter(family -> !seen.add(family))
                    .forEach(repeated::add);
        }
        boolean varies = kind.sample.stream()
                        .map(call -> call.statements.size())
                        .distinct()
                        .count()
                > 1;
        Kind empty = varies && !repeated.isEmpty()
                ? kinds.remove(
                        key.stream().filter(each -> !repeated.contains(each)).toList())
                : null;
        if (empty != null) {
            // Both samples are cut to the same share of their calls.
            double share =
                    Math.min(kind.sample.size() / (double) kind.count, empty.sample.size() / (double) empty.count);
            for (Kind each : List.of(kind, empty)) {
                each.sample
                        .subList((int) Math.max(1, Math.round(share * each.count)), each.sample.size())
                        .clear();
            }
            kind.sample.addAll(empty.sample);
            kind.count += empty.count;
            kind.longestWithDots = Math.max(kind.longestWithDots, empty.longestWithDots);
        }
    }

    List<Imported.LeftOut> leftOut() {
        return leftOut.entrySet().stream()
                .map(each -> each.getKey().get(1).equals(OWN)
                        ? new Imported.LeftOut(each.getKey().get(0), 0, OWN, each.getValue())
                        : new Imported.LeftOut(
                                each.getKey().get(0),
                                each.getValue(),
                                each.getKey().get(1),
                                null))
                .sorted(Comparator.comparing((Imported.LeftOut each) -> -each.transactions())
                        .thenComparing(each -> -requireNonNullElse(each.statements(), 0L)))
                .toList();
    }

    /** From the first transaction to the last, without the whole minutes that had none. It is 0 if the log has no times. */
    double seconds() {
        return byMinute.isEmpty()
                ? 0
                : (lastMillis - firstMillis) / 1e3
                        - 60.0 * (byMinute.lastKey() - byMinute.firstKey() + 1 - byMinute.size());
    }

    double busiestMinutePerSecond() {
        return byMinute.values().stream().mapToLong(Long::longValue).max().orElse(0) / 60.0;
    }
}
