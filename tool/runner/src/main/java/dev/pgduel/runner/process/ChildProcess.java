package dev.pgduel.runner.process;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.adapter.Durations;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A process that a run has started. If it ends before it is released, the run ends too. */
public final class ChildProcess implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final long EXIT_MILLIS = 1_000;

    private final Abort abort;
    private final Function<String, String> describe;
    private final Process process;
    private final long startNanos = System.nanoTime();

    /** One look at whether a process is ready. */
    public interface Readiness {
        boolean isReady() throws IOException;
    }

    /**
     * Starts a command.
     *
     * @param describe turns what has happened, such as "crashed", into a message that names the process and shows its log
     */
    public ChildProcess(ProcessBuilder command, Function<String, String> describe, Abort abort) throws IOException {
        this.abort = abort;
        this.describe = describe;
        process = abort.start(command, this::lost);
    }

    /** Starts a command in the folder of its log, which gets all of its output. */
    public static ChildProcess logged(String name, ProcessBuilder command, Path log, Abort abort) throws IOException {
        return new ChildProcess(
                command.directory(requireNonNull(log.getParent()).toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile()),
                withLog(name, log),
                abort);
    }

    /** Describes what has happened to a process, with the place and the last lines of its log. */
    public static Function<String, String> withLog(String name, Path log) {
        return what -> name + " " + what + ". Its log is " + log + ".\nThe log ends:\n" + Programs.tail(log);
    }

    /**
     * Waits until the process is ready, and returns the time since its start.
     *
     * @param remedy follows the message if the deadline passes
     */
    public Duration awaitReady(Duration deadline, String remedy, Readiness readiness) throws IOException {
        while (System.nanoTime() - startNanos < deadline.toNanos()) {
            // Read first, so that a process that has ended gets one more look at all that it has written.
            boolean ended = !process.isAlive();
            if (readiness.isReady()) {
                return Duration.ofNanos(System.nanoTime() - startNanos);
            }
            if (ended) {
                // The run may have killed it, for a cause that lies elsewhere.
                abort.check();
                throw new RunException(lost());
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        throw failure("did not start within " + Durations.format(deadline) + remedy, null);
    }

    public RunException failure(String what, @Nullable Exception cause) {
        return new RunException(describe.apply(what), cause);
    }

    /** Returns the message for an end that nobody asked for. */
    public String lost() {
        return lost(process);
    }

    /** A process's connections close a moment before its exit status can be read. */
    private String lost(Process ended) {
        ended.onExit()
                .completeOnTimeout(ended, EXIT_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        return describe.apply(
                "crashed or was killed" + (ended.isAlive() ? "" : ", with the exit status " + ended.exitValue()));
    }

    public Process process() {
        return process;
    }

    public long pid() {
        return process.pid();
    }

    /** Lets the process end without ending the run. */
    public void release() {
        abort.release(process);
    }

    /** Asks the process to end in good order, and waits for that until the deadline. */
    public void finish(Runnable request, Duration deadline) {
        release();
        request.run();
        Programs.awaitExit(process.toHandle(), deadline);
    }

    @Override
    public void close() {
        release();
        Programs.kill(process.toHandle());
    }
}
