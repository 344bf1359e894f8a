package dev.pgduel.runner.explain;

import dev.pgduel.harness.load.LoadException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Each contender reads the same rows twice. The baseline reads first and last of all, so whatever changes in the database in
 * between shows in the baseline's own replies, and is not held against another contender.
 */
final class ReadingOrder {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private final CountDownLatch baselineBegun = new CountDownLatch(1);
    private final CountDownLatch othersDone;
    private final CountDownLatch baselineDone = new CountDownLatch(1);

    ReadingOrder(int contenders) {
        othersDone = new CountDownLatch(contenders - 1);
    }

    <T> T first(boolean isBaseline, Supplier<T> reading) throws InterruptedException {
        if (!isBaseline) {
            await(baselineBegun);
        }
        T read = reading.get();
        baselineBegun.countDown();
        return read;
    }

    <T> T second(boolean isBaseline, Supplier<T> reading) throws InterruptedException {
        if (isBaseline) {
            await(othersDone);
        }
        T read = reading.get();
        (isBaseline ? baselineDone : othersDone).countDown();
        return read;
    }

    /** Waits until no contender will read again, so that writing may begin. */
    void awaitAll() throws InterruptedException {
        await(baselineDone);
    }

    private static void await(CountDownLatch latch) throws InterruptedException {
        if (!latch.await(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)) {
            throw new LoadException("Another contender did not finish reading its rows.");
        }
    }
}
