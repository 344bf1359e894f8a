package dev.pgduel.harness.meter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.partitioningBy;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads each of a JVM's threads from Linux, including those of the collector and the compiler. On other systems it
 * finds none.
 */
public final class JvmThreads {
    private final File tasks;

    private final byte[] buffer = new byte[64];
    private final Map<File, Boolean> compiles = new HashMap<>();
    private final Map<File, Long> workNanos = new HashMap<>();
    private final Map<File, Long> compilerNanos = new HashMap<>();
    private final String caller = head(new File("/proc/thread-self"), "stat").split(" ", 2)[0];
    private List<File> compilers = List.of();
    private List<File> workers = List.of();

    /** If the process is this JVM, the calling thread is taken to be the one that paces the load, and its CPU is left out. */
    public JvmThreads(long pid) {
        tasks = new File("/proc/" + pid + "/task");
        find();
    }

    /** Looks for the threads again. On many cores the JVM adds and ends compilers as its queue changes. */
    public void find() {
        Map<Boolean, List<File>> found = Arrays.stream(requireNonNullElse(tasks.listFiles(), new File[0]))
                .filter(task -> !task.getName().equals(caller))
                .collect(partitioningBy(task -> compiles.computeIfAbsent(
                        task, same -> head(task, "stat").contains(" CompilerThre"))));
        compilers = requireNonNull(found.get(true));
        workers = requireNonNull(found.get(false));
    }

    public boolean isCompiling() {
        for (File task : compilers) {
            if (head(task, "stat").contains(") R ")) {
                return true;
            }
        }
        return false;
    }

    /** The CPU time of the JIT so far, or 0 where it cannot be read. */
    public long compilerNanos() {
        return total(compilers, compilerNanos);
    }

    /**
     * The CPU time so far of all threads but the JIT's and the caller, or 0 where it cannot be read. The scheduler counts it
     * in nanoseconds, where the process's own clock ticks every 10 ms.
     */
    public long workNanos() {
        find();
        return total(workers, workNanos);
    }

    /** A thread that has ended keeps its last reading. */
    private long total(List<File> threads, Map<File, Long> readings) {
        for (File task : threads) {
            readings.merge(task, cpuNanos(task), Math::max);
        }
        long nanos = 0;
        for (long each : readings.values()) {
            nanos += each;
        }
        return nanos;
    }

    private long cpuNanos(File task) {
        String times = head(task, "schedstat");
        return times.isEmpty() ? 0 : Long.parseLong(times, 0, times.indexOf(' '), 10);
    }

    /** The start of one of a thread's files, or nothing if the thread has ended. */
    private String head(File task, String name) {
        try (FileInputStream in = new FileInputStream(new File(task, name))) {
            return new String(buffer, 0, Math.max(0, in.read(buffer)), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
