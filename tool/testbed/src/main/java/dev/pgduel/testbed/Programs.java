package dev.pgduel.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.adapter.Durations;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs and ends other programs, always by a deadline. */
public final class Programs {
    /** A path at which there is nothing, for a variable that must name no file. */
    public static final String NOWHERE = "/nonexistent";

    private static final Duration DEADLINE = Duration.ofMinutes(2);
    private static final int TAIL_LINES = 6;

    private Programs() {}

    /** A program's exit status, and what it printed on either stream. A program that is missing ends with 127. */
    public record Exit(int status, String output) {
        /** The output of a program that must succeed. */
        public String orThrow(String failure) {
            if (status != 0) {
                throw new TestbedException(failure + "\n" + tail(output));
            }
            return output;
        }
    }

    public static Exit run(List<String> command) {
        return run(new ProcessBuilder(command), "", DEADLINE);
    }

    public static Exit run(ProcessBuilder builder, String input, Duration deadline) {
        Process process;
        try {
            process = builder.redirectErrorStream(true).start();
        } catch (IOException e) {
            return new Exit(127, String.valueOf(e.getMessage()));
        }
        try {
            Future<String> output = CompletableFuture.supplyAsync(
                    () -> process.inputReader(UTF_8).lines().collect(joining("\n")), task -> new Thread(task).start());
            try (Writer writer = process.outputWriter(UTF_8)) {
                writer.write(input);
            } catch (IOException e) {
                // It ended without reading. Its status and output say why.
            }
            if (!process.waitFor(deadline.toMillis(), TimeUnit.MILLISECONDS)) {
                return new Exit(124, builder.command().get(0) + " did not end within " + Durations.format(deadline));
            }
            return new Exit(process.exitValue(), output.get(10, TimeUnit.SECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Exit(130, "interrupted");
        } catch (ExecutionException | TimeoutException e) {
            return new Exit(1, e.toString());
        } finally {
            kill(process.toHandle());
        }
    }

    /** Kills a process and everything that it started, and waits a moment for it to go. */
    public static void kill(ProcessHandle process) {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            awaitExit(process, Duration.ofSeconds(2));
        }
    }

    /** Whether the process ended in time. It waits even on an interrupted thread, for it serves clean-ups. */
    public static boolean awaitExit(ProcessHandle process, Duration deadline) {
        return process.onExit()
                .thenApply(ended -> true)
                .completeOnTimeout(false, deadline.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** A process's command line. The JDK gives none for another user's process where it cannot read its executable. */
    public static String commandLine(ProcessHandle process) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/cmdline")), UTF_8)
                    .replace('\0', ' ');
        } catch (IOException e) {
            return process.info().commandLine().orElse("");
        }
    }

    /** Finds a program on the PATH. */
    public static Optional<Path> onPath(String name) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** The last lines of a log, without stack frames or the JVM's notices, for an error message. */
    public static String tail(Path log) {
        try {
            return tail(new String(Files.readAllBytes(log), UTF_8));
        } catch (IOException e) {
            return "  (no log)";
        }
    }

    private static String tail(String output) {
        List<String> lines = output.lines()
                .filter(line -> !line.isBlank() && !line.matches("\\s+(at|\\.\\.\\.) .*|WARNING: \\S.*"))
                .toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - TAIL_LINES))
                .map(line -> "  " + line)
                .collect(joining("\n"));
    }

    static void cancelAtExit(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The JVM is ending, and the hook finds nothing left to stop.
        }
    }
}
