package dev.pgduel.harness.meter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Tells whether this JVM's JIT is at work. Only Linux shows that, and elsewhere it is never seen to be. */
public final class CompilerThreads {
    private static final File TASKS = new File("/proc/self/task");

    private final byte[] buffer = new byte[64];
    private List<File> tasks = List.of();

    public CompilerThreads() {
        find();
    }

    /** Looks for the threads again. On many cores the JVM adds and ends some as its queue changes. */
    public void find() {
        tasks = Arrays.stream(requireNonNullElse(TASKS.listFiles(), new File[0]))
                .filter(task -> head(task, "stat").contains(" CompilerThre"))
                .toList();
    }

    public boolean isBusy() {
        for (File task : tasks) {
            if (head(task, "stat").contains(") R ")) {
                return true;
            }
        }
        return false;
    }

    /** The CPU time of the JIT so far. */
    public long cpuNanos() {
        long nanos = 0;
        for (File task : tasks) {
            String times = head(task, "schedstat");
            nanos += times.isEmpty() ? 0 : Long.parseLong(times, 0, times.indexOf(' '), 10);
        }
        return nanos;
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
