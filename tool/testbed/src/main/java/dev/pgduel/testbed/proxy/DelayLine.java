package dev.pgduel.testbed.proxy;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** Passes bytes on a fixed time after they came. Each chunk has its own time, so a pipeline's messages never queue. */
final class DelayLine extends OutputStream {
    /** Bounds the memory of one connection. Past it, TCP holds the sender back. */
    private static final int MOST_CHUNKS = 1_024;

    @SuppressWarnings("ArrayRecordComponent") // Chunks are passed on, never compared.
    private record Chunk(byte[] bytes, long cameNanos) {}

    private final BlockingQueue<Chunk> chunks = new LinkedBlockingQueue<>(MOST_CHUNKS);
    private final OutputStream out;
    private final long holdNanos;
    private final Thread sender;
    private volatile boolean broken;

    /** Each chunk's real time in the line goes to the listener, in nanoseconds. */
    DelayLine(OutputStream out, Duration hold, LongConsumer held, ThreadFactory threads) {
        this.out = out;
        this.holdNanos = hold.toNanos();
        this.sender = threads.newThread(() -> send(held));
        sender.start();
    }

    private void send(LongConsumer held) {
        try {
            for (Chunk chunk = chunks.take(); chunk.bytes.length > 0; chunk = chunks.take()) {
                for (long left; (left = chunk.cameNanos + holdNanos - System.nanoTime()) > 0; ) {
                    LockSupport.parkNanos(left);
                }
                held.accept(System.nanoTime() - chunk.cameNanos);
                out.write(chunk.bytes);
            }
        } catch (IOException | InterruptedException e) {
            broken = true;
            chunks.clear();
        }
    }

    @Override
    public void write(int single) throws IOException {
        write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            Chunk chunk = new Chunk(Arrays.copyOfRange(bytes, offset, offset + length), System.nanoTime());
            if (broken || !chunks.offer(chunk, 1, TimeUnit.MINUTES)) {
                throw new IOException("The client has gone");
            }
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    /** Sends what is still in the line, such as the server's last words. */
    @Override
    public void close() throws IOException {
        try {
            write(new byte[0], 0, 0);
            sender.join(TimeUnit.NANOSECONDS.toMillis(holdNanos) + 1_000);
        } catch (InterruptedException e) {
            throw new IOException(e);
        } finally {
            sender.interrupt();
        }
    }
}
