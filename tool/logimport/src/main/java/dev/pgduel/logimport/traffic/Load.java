package dev.pgduel.logimport.traffic;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** When the transactions of one database ended, and for how long they held their connections. */
public final class Load {
    private static final int SLOT_MILLIS = 100;
    private static final int SLOTS_IN_SECOND = 1_000 / SLOT_MILLIS;
    private static final int MINUTE_MILLIS = 60_000;

    /**
     * The figures of a log. A minute with no transaction does not count.
     *
     * @param peakPerSecond the transactions of the busiest second
     * @param busyConnections how many connections were inside a transaction or a statement, on average
     */
    public record Rates(double perSecond, double peakPerSecond, double busyConnections) {}

    private final NavigableMap<Long, int[]> slotsByMinute = new TreeMap<>();
    private long count;
    private long first = Long.MAX_VALUE;
    private long last = Long.MIN_VALUE;
    private double heldMillis;

    void add(double start, double end) {
        if (end >= 0) {
            long millis = (long) end;
            slots(millis / MINUTE_MILLIS)[(int) (millis % MINUTE_MILLIS / SLOT_MILLIS)]++;
            count++;
            first = Math.min(first, millis);
            last = Math.max(last, millis);
            heldMillis += end - start;
        }
    }

    void addAll(Load other) {
        other.slotsByMinute.forEach((minute, counts) -> {
            int[] own = slots(minute);
            Arrays.setAll(own, slot -> own[slot] + counts[slot]);
        });
        count += other.count;
        first = Math.min(first, other.first);
        last = Math.max(last, other.last);
        heldMillis += other.heldMillis;
    }

    private int[] slots(long minute) {
        return slotsByMinute.computeIfAbsent(minute, absent -> new int[MINUTE_MILLIS / SLOT_MILLIS]);
    }

    /**
     * Returns the mean and the peak rate, or empty if the log has no times or all its transactions have the same time.
     */
    Optional<Rates> rates(boolean hasMillis) {
        if (count == 0 || first == last) {
            return Optional.empty();
        }
        long emptyMinutes = slotsByMinute.lastKey() - slotsByMinute.firstKey() + 1 - slotsByMinute.size();
        // With whole seconds, the last time stands for all of its second.
        double seconds = (last - first) / 1e3 - 60.0 * emptyMinutes + (hasMillis ? 0 : 1);
        double mean = count / seconds;
        return Optional.of(new Rates(
                Math.round(10 * mean) / 10.0,
                Math.round(10 * Math.max(mean, busiestSecond())) / 10.0,
                Math.round(heldMillis / seconds) / 1e3));
    }

    private int busiestSecond() {
        int most = 0;
        for (Map.Entry<Long, int[]> minute : slotsByMinute.entrySet()) {
            int[] slots = minute.getValue();
            int[] next = slotsByMinute.getOrDefault(minute.getKey() + 1, new int[SLOTS_IN_SECOND]);
            for (int start = 0; start < slots.length; start++) {
                int sum = 0;
                for (int at = start; at < start + SLOTS_IN_SECOND; at++) {
                    sum += at < slots.length ? slots[at] : next[at - slots.length];
                }
                most = Math.max(most, sum);
            }
        }
        return most;
    }
}
