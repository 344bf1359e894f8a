package dev.pgduel.runner.sustain;

import dev.pgduel.api.adapter.Threads;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Window;
import dev.pgduel.runner.process.RunException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SingleWriterRecorder;
import org.apache.commons.io.IOUtils;

/** Writes as PostgreSQL writes its WAL: 8 kB at a time through a file that already has its size, syncing the data of each. */
final class FsyncLoad implements Load {
    private static final int FILE_BYTES = 16 << 20;
    private static final int BLOCK_BYTES = 8 << 10;

    private final FileChannel file;
    private final ByteBuffer block = ByteBuffer.allocateDirect(BLOCK_BYTES);
    private final SingleWriterRecorder micros = new SingleWriterRecorder(2);
    private final CompletableFuture<Optional<IOException>> ended = new CompletableFuture<>();
    private volatile boolean stopped;
    private long startNanos;
    private long writes;

    FsyncLoad(Path folder) throws IOException {
        // On Linux and macOS the name goes at once, so not even a kill leaves the file behind.
        file = FileChannel.open(
                folder.resolve("pgduel-fsync-" + UUID.randomUUID()),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        byte[] noise = new byte[BLOCK_BYTES];
        new SplittableRandom().nextBytes(noise);
        block.put(noise);
        for (long at = 0; at < FILE_BYTES; at += BLOCK_BYTES) {
            file.write(block.clear(), at);
        }
        file.force(true);
    }

    @Override
    public void start() {
        startNanos = System.nanoTime();
        Threads.factory("pgduel-fsync", false).newThread(this::write).start();
    }

    private void write() {
        try {
            for (long at = 0; !stopped; at = (at + BLOCK_BYTES) % FILE_BYTES) {
                long before = System.nanoTime();
                file.write(block.clear(), at);
                file.force(false);
                micros.recordValue((System.nanoTime() - before) / 1_000);
            }
            ended.complete(Optional.empty());
        } catch (IOException e) {
            ended.complete(Optional.of(e));
        }
    }

    /** The write that is under way at the stop belongs to no window. */
    @Override
    public Advance poll(boolean stop) {
        if (stopped) {
            return new Advance(List.of(), null, ended.isDone());
        }
        stopped = stop || ended.isDone();
        Histogram latency = micros.getIntervalHistogram();
        writes += latency.getTotalCount();
        return new Advance(
                List.of(new Window(1, writes, System.nanoTime() - startNanos, Turn.encode(latency))), null, false);
    }

    @Override
    public Optional<ProcessHandle> process() {
        return Optional.empty();
    }

    @Override
    public Leg.End end() {
        ended.join().ifPresent(failure -> {
            throw new RunException("A write failed: " + failure.getMessage() + ". Check the disk.", failure);
        });
        return new Leg.End(writes, null, 0, List.of());
    }

    @Override
    public void close() {
        stopped = true;
        IOUtils.closeQuietly(file);
    }
}
