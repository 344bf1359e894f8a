package dev.pgduel.harness.meter;

import java.util.stream.LongStream;

/** Counts a server's replies in each tick of the wall clock, which shows when it worked. It remembers ten minutes. */
public final class ReplyCounts {
    public static final int TICK_MILLIS = 5;
    private static final int TICKS = 120_000;
    private static final int COUNT_BITS = 20;

    /** Each slot has its tick in the high bits and its count in the low ones, so a stale slot is recognised and replaced atomically. */
    private final java.util.concurrent.atomic.AtomicLongArray ring =
            new java.util.concurrent.atomic.AtomicLongArray(TICKS);

    public void add(long epochMillis) {
        long tick = epochMillis / TICK_MILLIS;
        ring.accumulateAndGet((int) (tick % TICKS), tick << COUNT_BITS, (held, empty) -> Math.max(held, empty) + 1);
    }

    /** Pairs of a tick's first millisecond and its replies, for the ticks from this time on that had any. */
    public long[] since(long epochMillis) {
        LongStream.Builder pairs = LongStream.builder();
        long now = System.currentTimeMillis() / TICK_MILLIS;
        for (long tick = Math.max(epochMillis / TICK_MILLIS, now - TICKS + 1); tick <= now; tick++) {
            long held = ring.get((int) (tick % TICKS));
            if (held >> COUNT_BITS == tick) {
                pairs.add(tick * TICK_MILLIS).add(held - (tick << COUNT_BITS));
            }
        }
        return pairs.build().toArray();
    }
}
