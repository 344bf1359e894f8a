package dev.pgduel.runner.process;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.adapter.Threads;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Ends a run from any thread, for Ctrl-C, a crashed JVM or a lost server.
 *
 * <p>It interrupts no thread. It kills the run's processes, which makes every read that waits for one of them fail. Those
 * failures are only symptoms, so the first cause is kept, and {@link #causeOr} reports that one.
 */
public final class Abort implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(13);

    private final AtomicReference<@Nullable String> cause = new AtomicReference<>();
    private final Set<ProcessHandle> processes = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Boolean> wrappedUp = new CompletableFuture<>();

    /** Ends the run for Ctrl-C, and waits for {@link #close()} so that it is stored. Returns false if it was over already. */
    public boolean interrupt() {
        if (wrappedUp.isDone()) {
            return false;
        }
        // Ctrl-C reaches the forks and the server too, and their deaths are not the cause.
        cause.set("It was interrupted.");
        trigger("");
        wrappedUp
                .completeOnTimeout(false, GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return true;
    }

    /** Keeps the first cause, and kills every process. */
    public void trigger(String why) {
        cause.compareAndSet(null, why);
        processes.forEach(Programs::kill);
    }

    /** Starts a process whose end, unless it has been released, ends the run. */
    Process start(ProcessBuilder builder, Function<Process, String> causeIfItEnds) throws IOException {
        check();
        Process process = builder.start();
        processes.add(process.toHandle());
        Threads.factory("pgduel-exit", false)
                .newThread(() -> {
                    process.onExit().join();
                    if (processes.remove(process.toHandle()) && cause.get() == null) {
                        trigger(causeIfItEnds.apply(process));
                    }
                })
                .start();
        if (cause.get() != null) {
            trigger("");
        }
        return process;
    }

    /** Lets a process end without ending the run. */
    void release(Process process) {
        processes.remove(process.toHandle());
    }

    public void check() {
        String why = cause.get();
        if (why != null) {
            throw new RunException(why);
        }
    }

    /** Waits, unless the run ends meanwhile. */
    public void sleep(Duration time) {
        for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() < end; check()) {
            LockSupport.parkNanos(
                    Math.min(end - System.nanoTime(), Duration.ofMillis(200).toNanos()));
        }
    }

    /** The first cause of a failure. Its symptom is often noticed first, so this waits a moment for the cause. */
    public String causeOr(String symptom) {
        LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
        return requireNonNullElse(cause.get(), symptom);
    }

    @Override
    public void close() {
        wrappedUp.complete(true);
    }
}
