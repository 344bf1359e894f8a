package dev.pgduel.runner.process;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.adapter.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Runs the same task for many items, each on a thread of its own. */
public final class Parallel {
    private Parallel() {}

    public interface Task<T, R> {
        R on(T item) throws IOException;
    }

    /** Returns the results in the items' order, and fails as soon as any task does. It ticks about once a second. */
    public static <T, R> List<R> map(Collection<T> items, Task<T, R> task, Runnable tick) throws IOException {
        ExecutorService threads = Executors.newCachedThreadPool(Threads.factory("pgduel-together", false));
        try {
            CompletionService<R> ending = new ExecutorCompletionService<>(threads);
            List<Future<R>> steps = items.stream()
                    .map(item -> ending.submit(() -> task.on(item)))
                    .toList();
            for (int left = steps.size(); left > 0; ) {
                Future<R> ended = ending.poll(1, TimeUnit.SECONDS);
                tick.run();
                if (ended != null) {
                    ended.get();
                    left--;
                }
            }
            List<R> results = new ArrayList<>();
            for (Future<R> ended : steps) {
                results.add(ended.get());
            }
            return results;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunException("It was interrupted.", e);
        } finally {
            threads.shutdownNow();
        }
    }
}
