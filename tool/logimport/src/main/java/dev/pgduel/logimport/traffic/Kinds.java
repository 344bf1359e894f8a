package dev.pgduel.logimport.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Sorts transactions into kinds that have the same statements, and keeps an even sample of each within a bounded memory. */
public final class Kinds {
    private static final int MOST_KINDS = 5_000;
    private static final int MOST_CALLS = 10_000;
    private static final int MOST_BYTES = 64 << 20;
    private static final int LARGEST_CALL_BYTES = 1 << 20;

    /** The most statements that repeat together, as a loop's body does. */
    private static final int LONGEST_LOOP = 10;

    /** The server cuts a value between two characters, which is at most this many bytes before its limit. */
    private static final int CUT_SLACK_BYTES = 3;

    /** The transactions that one script stands for. */
    public static final class Kind {
        public final List<Call> sample = new ArrayList<>();
        private long count;
        private int longestWithDots;

        public long count() {
            return count;
        }

        /** A call that has every statement of the kind. */
        public Call longest() {
            return Collections.max(
                    sample, Comparator.comparing(call -> call.statements().size()));
        }
    }

    private final LeftOuts leftOut;
    private final Map<List<String>, Kind> kinds = new LinkedHashMap<>();
    private final Random random = new Random(0);
    private int capacity = MOST_CALLS;
    private long bytes;
    private int longestWhole;

    /** The longest value that ends in three dots, and the length of the longest other such value. */
    private String longestWithDots = "";

    private int nextLongestWithDots;

    Kinds(LeftOuts leftOut) {
        this.leftOut = leftOut;
    }

    void add(Call call) {
        List<String> key = key(call);
        Kind kind = kinds.get(key);
        long size = call.bytes();
        if (size > LARGEST_CALL_BYTES) {
            leftOut.add(call.main(), "its values are over the limit of 500,000 characters", 1);
            return;
        }
        if (kind == null) {
            if (kinds.size() >= MOST_KINDS || (capacity == 1 && bytes > MOST_BYTES)) {
                leftOut.add(
                        call.main(), "the log has over " + Numbers.plain(kinds.size()) + " kinds of transaction", 1);
                return;
            }
            kind = new Kind();
            kinds.put(key, kind);
            bytes += 10L
                    * call.statements().stream()
                            .map(Call.Sent::shape)
                            .distinct()
                            .mapToInt(shape -> shape.pattern.length())
                            .sum();
        }
        noteLengths(kind, call);
        keep(kind, call, size);
    }

    /** Returns a call's statements, with each loop taken once. */
    private static List<String> key(Call call) {
        List<String> key = new ArrayList<>();
        for (Call.Sent statement : call.statements()) {
            key.add(statement.shape().family);
            for (int length = 1, size = key.size(); length <= LONGEST_LOOP && 2 * length <= size; length++) {
                if (key.subList(size - length, size).equals(key.subList(size - 2 * length, size - length))) {
                    key.subList(size - length, size).clear();
                    break;
                }
            }
        }
        key.addAll(List.of(call.database(), call.begin(), call.end(), String.valueOf(call.isBatch())));
        return key;
    }

    private void noteLengths(Kind kind, Call call) {
        for (Call.Sent statement : call.statements()) {
            for (String value : statement.logged().parameters()) {
                if (value != null && value.endsWith("...")) {
                    int length = bytesOf(value);
                    kind.longestWithDots = Math.max(kind.longestWithDots, length);
                    if (!value.equals(longestWithDots)) {
                        nextLongestWithDots = Math.max(nextLongestWithDots, Math.min(length, bytesOf(longestWithDots)));
                        longestWithDots = length > bytesOf(longestWithDots) ? value : longestWithDots;
                    }
                } else if (value != null) {
                    longestWhole = Math.max(longestWhole, value.length());
                }
            }
        }
    }

    private static int bytesOf(String value) {
        return value.getBytes(UTF_8).length;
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

    /**
     * The server cuts all long values at one length, and ends them with three dots. So no whole value is longer, and different
     * values have that same length. A single long value that ends in dots, beside whole ones, is taken to be written so.
     */
    public boolean isShortened(Kind kind) {
        int cutAt = bytesOf(longestWithDots);
        boolean cuts = cutAt > "...".length()
                && cutAt >= longestWhole + "...".length()
                && (longestWhole == 0 || nextLongestWithDots >= cutAt - CUT_SLACK_BYTES);
        return cuts && kind.longestWithDots >= Math.max(1, cutAt - CUT_SLACK_BYTES);
    }

    /** The different statements in all the samples. */
    public Set<Shape> shapes() {
        Set<Shape> shapes = new HashSet<>();
        kinds.values().stream()
                .flatMap(kind -> kind.sample.stream())
                .forEach(call -> call.statements().forEach(statement -> shapes.add(statement.shape())));
        return shapes;
    }

    /** The most frequent first, each with its sample in a random order. */
    public List<Kind> all() {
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
            call.statements().stream()
                    .map(each -> each.shape().family)
                    .filter(family -> !seen.add(family))
                    .forEach(repeated::add);
        }
        boolean varies = kind.sample.stream()
                        .map(call -> call.statements().size())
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
}
