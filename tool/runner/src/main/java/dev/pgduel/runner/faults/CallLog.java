package dev.pgduel.runner.faults;

import static java.util.stream.Collectors.toMap;

import dev.pgduel.harness.link.Reply;
import dev.pgduel.results.store.Fault;
import dev.pgduel.results.store.FaultTrial;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.results.text.Printable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every call of one contender in one trial, and what follows from them. Times are those of the wall clock. */
final class CallLog {
    private static final double RECOVERED_SHARE = 0.9;
    private static final int WINDOW_MILLIS = 1_000;
    private static final int SLIDE_MILLIS = 50;

    /** A rate counts as recovered only once it has held for this long. */
    private static final int HELD_MILLIS = 2_000;

    /** A call that is younger than this when the watch ends is merely in flight. */
    private static final int HUNG_MILLIS = 1_000;

    private static final int LONGEST_MESSAGE = 120;

    private int perSecond;
    private final Map<Long, Long> waitingSince = new HashMap<>();
    private final NavigableMap<Long, Integer> successMillis = new TreeMap<>();
    private final Set<Long> acknowledged = new HashSet<>();
    private final Map<String, Long> failures = new TreeMap<>();
    private final Map<String, String> messages = new HashMap<>();
    private long sentCalls;
    private long wrongReplies;
    private long longestMillis;
    private long quickestMillis = Long.MAX_VALUE;

    CallLog(int perSecond) {
        this.perSecond = perSecond;
    }

    void add(Reply.Calls calls) {
        sentCalls += calls.sent().size();
        calls.sent().forEach(call -> waitingSince.put(call.number(), call.millis()));
        for (Reply.Ended call : calls.ended()) {
            Long since = waitingSince.remove(call.number());
            longestMillis = Math.max(longestMillis, since == null ? 0 : call.millis() - since);
            if (call.failure() != null) {
                failures.merge(call.failure(), 1L, Long::sum);
                String message = Printable.oneLine(Passwords.hide(call.detail()));
                messages.putIfAbsent(call.failure(), message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
            } else if (since != null && call.detail().equals(Long.toString(call.number()))) {
                successMillis.merge(call.millis(), 1, Integer::sum);
                acknowledged.add(call.number());
                quickestMillis = Math.min(quickestMillis, call.millis() - since);
            } else {
                wrongReplies++;
            }
        }
    }

    /** The calls of the warm-up, when the JVM was cold, say nothing about the fault. */
    void forgetWarmup() {
        longestMillis = 0;
        failures.clear();
        messages.clear();
    }

    /** Sets the rate to recover for a closed loop. It is somewhat below the recent rate, since the CPU that a JVM gets varies. */
    void expectRecentRate(long nowMillis) {
        perSecond = (int) Math.max(1, 0.7 * successes(nowMillis - WINDOW_MILLIS, nowMillis));
    }

    long quickestMillis() {
        return quickestMillis;
    }

    /** How many of the rows in the table belong to calls that did not succeed. */
    long unacknowledged(List<Long> rows) {
        return rows.stream().filter(number -> !acknowledged.contains(number)).count();
    }

    private long successes(long fromMillis, long toMillis) {
        return successMillis.subMap(fromMillis, toMillis).values().stream()
                .mapToLong(Integer::longValue)
                .sum();
    }

    /** From a time to the first success after which every second had 90% of the rate, or null if the last ones did not. */
    @Nullable
    Long recoveryMillis(long backMillis, long nowMillis) {
        long steadyFrom = nowMillis - WINDOW_MILLIS;
        while (steadyFrom >= backMillis
                && successes(steadyFrom, steadyFrom + WINDOW_MILLIS) >= RECOVERED_SHARE * perSecond) {
            steadyFrom -= SLIDE_MILLIS;
        }
        long from = steadyFrom < backMillis ? backMillis : steadyFrom + SLIDE_MILLIS;
        Long first = successMillis.ceilingKey(from);
        return first == null || first > nowMillis - HELD_MILLIS ? null : first - backMillis;
    }

    long sentCalls() {
        return sentCalls;
    }

    long acknowledgedCalls() {
        return acknowledged.size();
    }

    long hungCalls(long nowMillis) {
        return waitingSince.values().stream()
                .filter(since -> since < nowMillis - HUNG_MILLIS)
                .count();
    }

    /** True if the contender has held its rate for a while since the given time, and no call is hanging. */
    boolean isSteady(long sinceMillis, long nowMillis) {
        return recoveryMillis(sinceMillis, nowMillis) != null && hungCalls(nowMillis) == 0;
    }

    Map<String, Long> failures() {
        return failures.entrySet().stream()
                .collect(toMap(
                        cause -> cause.getKey() + " (" + messages.get(cause.getKey()) + ")",
                        Map.Entry::getValue,
                        Long::sum,
                        TreeMap::new));
    }

    /** When a trial's steady load began, its fault struck, its server was back, and its watch ended. */
    record Times(long startMillis, long faultMillis, long backMillis, long endMillis) {}

    /** Takes the numbers of the rows that the table holds at the end. */
    FaultTrial asTrial(
            FaultVariant variant,
            Fault fault,
            int round,
            Times times,
            int connections,
            List<Long> rows,
            @Nullable Boolean packetsDropped) {
        List<Integer> steps = new ArrayList<>();
        int step = FaultTrial.Timeline.STEP_MILLIS;
        for (long at = times.startMillis; at + step <= times.endMillis; at += step) {
            steps.add((int) successes(at, at + step));
        }
        Set<Long> stored = new HashSet<>(rows);
        long longestWait = waitingSince.values().stream()
                .mapToLong(since -> times.endMillis - since)
                .max()
                .orElse(0);
        return new FaultTrial(
                variant.contender().label(),
                variant.variantOf(),
                variant.advice(),
                fault,
                round,
                new FaultTrial.Timeline(
                        perSecond, times.faultMillis - times.startMillis, times.backMillis - times.startMillis, steps),
                failures(),
                hungCalls(times.endMillis),
                Math.max(longestMillis, longestWait),
                recoveryMillis(times.backMillis, times.endMillis),
                connections,
                wrongReplies,
                acknowledged.stream().filter(number -> !stored.contains(number)).count(),
                rows.size() - stored.size(),
                packetsDropped);
    }
}
