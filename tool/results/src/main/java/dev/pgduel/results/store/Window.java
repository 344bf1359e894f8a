package dev.pgduel.results.store;

import org.jspecify.annotations.Nullable;

/**
 * One line of {@code windows.jsonl}: a stretch of rows, which begins where its leg's last one ended.
 *
 * @param row the rows so far at its end
 * @param nanos the time from the leg's start to its end
 * @param latency each write's time as in {@link Turn#latency()}, for {@code pgduel fsync} alone
 */
public record Window(
        int leg, long row, long nanos, @Nullable String latency) {}
