package dev.pgduel.runner.sustain;

import dev.pgduel.results.store.FlameSlice;
import dev.pgduel.runner.process.Profiler;
import dev.pgduel.runner.process.RunException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Profiles a leg in slices, for it is not known beforehand where it will slow down. Later slices are longer. */
final class FlameSlices implements AutoCloseable {
    private static final int SHORTEST_SECONDS = 3;

    private final Profiler profiler;
    private final Path folder;
    private final int leg;
    private long fromSeconds;
    private long nowSeconds;

    FlameSlices(long pid, Path run, int leg) throws IOException {
        this.folder = Files.createDirectories(run.resolve(FlameSlice.FOLDER));
        this.leg = leg;
        profiler = new Profiler(pid);
        profiler.start(Duration.ofMillis(10));
    }

    void at(long seconds) {
        nowSeconds = seconds;
        if (seconds - fromSeconds >= Math.max(SHORTEST_SECONDS, fromSeconds / 10)) {
            try {
                profiler.stop("collapsed", folder.resolve(FlameSlice.fileName(leg, fromSeconds, seconds)));
                profiler.start(Duration.ofMillis(10));
            } catch (IOException e) {
                throw new RunException("Cannot store a profile: " + e.getMessage() + ". Leave out --flame.", e);
            }
            fromSeconds = seconds;
        }
    }

    /** Keeps the last slice, however short. */
    void finish() throws IOException {
        if (nowSeconds > fromSeconds || fromSeconds == 0) {
            profiler.stop("collapsed", folder.resolve(FlameSlice.fileName(leg, fromSeconds, nowSeconds)));
        }
    }

    @Override
    public void close() {
        profiler.close();
    }
}
