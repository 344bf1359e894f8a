package dev.pgduel.harness.workload;

import dev.pgduel.api.BadInputException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts in a mapped file. Processes share it without a lock, leave no gaps, and a resumed run goes on from it. */
final class SharedCounter {
    private static final VarHandle COUNT = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final Map<String, ByteBuffer> MAPPED = new ConcurrentHashMap<>();

    private SharedCounter() {}

    /** The next number of a file, from 0. */
    static long next(String file) {
        return (long) COUNT.getAndAdd(MAPPED.computeIfAbsent(file, SharedCounter::map), 0, 1L);
    }

    private static ByteBuffer map(String file) {
        try (FileChannel channel = FileChannel.open(
                Path.of(file), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
        } catch (IOException e) {
            throw new BadInputException(
                    "Cannot count a sequence in " + file + ". Give --out a folder on a local disk.", e);
        }
    }
}
