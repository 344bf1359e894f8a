package dev.pgduel.runner.sustain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgduel.api.adapter.Threads;
import dev.pgduel.results.input.PgbenchLog;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Window;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.testbed.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The real pgbench. It writes its logs only in large pieces, so the windows come from its progress lines. */
final class PgbenchLoad implements Load {
    private static final Pattern PROGRESS = Pattern.compile("progress: ([\\d.]+) s, ([\\d.]+) tps.*");
    private static final Pattern PROCESSED = Pattern.compile("number of transactions actually processed: (\\d+)");
    private static final String LOG_PREFIX = "log";

    private final int leg;
    private final ProcessBuilder command;
    private final int intervalSeconds;
    private final Path raw;
    private final Abort abort;
    private final Queue<Window> windows = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Boolean> outputEnded = new CompletableFuture<>();
    private @Nullable Process process;
    private boolean stopped;

    /** The command runs in the raw folder, and gets the options for its logs here. */
    PgbenchLoad(int leg, ProcessBuilder command, int intervalSeconds, Path raw, Abort abort) {
        this.leg = leg;
        this.intervalSeconds = intervalSeconds;
        this.command = command;
        this.raw = raw;
        this.abort = abort;
        command.command()
                .addAll(
                        1,
                        List.of(
                                "--log",
                                "--log-prefix=" + LOG_PREFIX,
                                "--aggregate-interval=" + intervalSeconds,
                                "--progress=" + intervalSeconds,
                                "--progress-timestamp"));
    }

    @Override
    public void start() throws IOException {
        abort.check();
        long startMillis = System.currentTimeMillis();
        Process started =
                command.directory(raw.toFile()).redirectErrorStream(true).start();
        process = started;
        Threads.factory("pgduel-pgbench", false)
                .newThread(() -> follow(started, startMillis))
                .start();
    }

    private void follow(Process pgbench, long startMillis) {
        try (BufferedReader lines = pgbench.inputReader(UTF_8);
                Writer copy = Files.newBufferedWriter(output())) {
            double transactions = 0;
            double before = 0;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                copy.append(line).append('\n').flush();
                Matcher progress = PROGRESS.matcher(line);
                double seconds = progress.matches() ? Double.parseDouble(progress.group(1)) - startMillis / 1e3 : 0;
                if (seconds > before) {
                    // The first interval began once pgbench had connected, and is known only by its nominal length.
                    transactions += Double.parseDouble(progress.group(2))
                            * (before == 0 ? Math.min(seconds, intervalSeconds) : seconds - before);
                    windows.add(new Window(leg, Math.round(transactions), Math.round(seconds * 1e9), null));
                    before = seconds;
                }
                // pgbench may end just before it would have printed its last interval.
                Matcher processed = PROCESSED.matcher(line);
                if (processed.lookingAt()
                        && (System.currentTimeMillis() - startMillis) / 1e3 > before + 0.9 * intervalSeconds) {
                    windows.add(new Window(
                            leg,
                            Math.max(Math.round(transactions), Long.parseLong(processed.group(1))),
                            Math.round((before + intervalSeconds) * 1e9),
                            null));
                }
            }
        } catch (IOException e) {
            // pgbench was ended, which its exit status shows.
        } finally {
            outputEnded.complete(true);
        }
    }

    private Path output() {
        return raw.resolve("output.txt");
    }

    @Override
    public Advance poll(boolean stop) {
        if (stop && !outputEnded.isDone()) {
            stopped = true;
            close();
        }
        boolean done = outputEnded.isDone();
        return new Advance(
                Stream.generate(windows::poll).takeWhile(Objects::nonNull).toList(), null, done);
    }

    @Override
    public Optional<ProcessHandle> process() {
        return Optional.ofNullable(process).map(Process::toHandle);
    }

    @Override
    public Leg.End end() throws IOException {
        Process ended = requireNonNull(process);
        Matcher processed = PROCESSED.matcher(Files.readString(output()));
        if (stopped
                || !Programs.awaitExit(ended.toHandle(), Duration.ofSeconds(10))
                || ended.onExit().join().exitValue() != 0
                || !processed.find()) {
            throw new RunException((stopped ? "pgbench was stopped before its end." : "pgbench failed.")
                    + "\nIts output ends:\n" + Programs.tail(output()));
        }
        try (Stream<Path> files = Files.list(raw)) {
            List<Path> logs = files.filter(
                            file -> String.valueOf(file.getFileName()).startsWith(LOG_PREFIX + "."))
                    .sorted(Comparator.<Path>comparingInt(
                                    file -> file.toString().length())
                            .thenComparing(Path::toString))
                    .toList();
            return new Leg.End(Long.parseLong(processed.group(1)), null, 0, PgbenchLog.ratesByJob(logs));
        }
    }

    @Override
    public void close() {
        process().ifPresent(Programs::kill);
    }
}
