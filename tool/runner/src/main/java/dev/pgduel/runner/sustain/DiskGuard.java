package dev.pgduel.runner.sustain;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Says when a load must stop so that its disk does not fill. */
public final class DiskGuard {
    private static final long LEAST_RESERVE_BYTES = 64L << 20;
    private static final long MOST_RESERVE_BYTES = 2L << 30;

    /** Room for the calls in flight, and for the pages that the server has yet to write. */
    private static final int SECONDS_AHEAD = 4;

    private final long reserveBytes;
    private long lastFreeBytes;
    private long largestStepBytes;

    /** Keeps a twentieth of the disk free, within limits. */
    DiskGuard(long totalBytes, long freeBytes) {
        reserveBytes = Math.max(LEAST_RESERVE_BYTES, Math.min(MOST_RESERVE_BYTES, totalBytes / 20));
        lastFreeBytes = freeBytes;
    }

    static DiskGuard of(Path folder) {
        return new DiskGuard(folder.toFile().getTotalSpace(), folder.toFile().getUsableSpace());
    }

    /** True if writing this many more bytes would eat into the reserve. */
    boolean isShortOf(long bytes) {
        return lastFreeBytes - bytes < reserveBytes;
    }

    /** Takes the free space, once a second. */
    boolean mustStop(long freeBytes) {
        largestStepBytes = Math.max(largestStepBytes, lastFreeBytes - freeBytes);
        lastFreeBytes = freeBytes;
        return freeBytes < reserveBytes + SECONDS_AHEAD * largestStepBytes;
    }

    /** Refuses a folder that cannot take a load, and warns of one that is no disk. */
    public static List<Warning> inspect(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new BadInputException(folder + " is not a folder. Name one on the disk under test.");
        }
        long free = folder.toFile().getUsableSpace();
        if (of(folder).isShortOf(LEAST_RESERVE_BYTES)) {
            throw new BadInputException("The disk of " + folder + " has only " + Numbers.megabytes(free)
                    + " free. Free some space, or name a folder on another disk.");
        }
        try {
            return Files.getFileStore(folder).type().matches("tmpfs|ramfs")
                    ? List.of(
                            new Warning(
                                    Warning.Kind.NOT_A_DISK,
                                    "The data lies in memory, where a sync does nothing. Name a folder on a disk with --data-dir."))
                    : List.of();
        } catch (IOException e) {
            throw UnusableFileException.of("read", folder, e);
        }
    }
}
