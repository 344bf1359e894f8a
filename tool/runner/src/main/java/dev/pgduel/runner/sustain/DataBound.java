package dev.pgduel.runner.sustain;

import dev.pgduel.results.store.Probe;
import dev.pgduel.results.store.Reading;
import dev.pgduel.results.text.Numbers;

/**
 * Bounds what a run writes to a server, over all its legs. It counts the growth of the database and the WAL, since a slot or an
 * archive may keep that. Both are the server's own figures, so they include what its other clients write.
 */
public final class DataBound {
    /** Where the disk's free space cannot be seen. */
    public static final long DEFAULT_BYTES = 2L << 30;

    private static final double MEGABYTE = 1 << 20;

    private final long mostBytes;
    private int leg;
    private double lastSize = Double.NaN;
    private double written;
    private double largestStep;

    public DataBound(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    public static DataBound none() {
        return new DataBound(Long.MAX_VALUE);
    }

    /** Takes each reading, and says whether one more step like the largest so far would pass the bound. */
    boolean mustStop(Reading reading) {
        double size = reading.figures().getOrDefault(Probe.DATA, Double.NaN) * MEGABYTE;
        double growth = reading.leg() == leg && size > lastSize ? size - lastSize : 0;
        double wal = reading.leg() != leg
                ? 0
                : reading.figures().getOrDefault(Probe.WAL, 0.0)
                        * MEGABYTE
                        * (reading.toNanos() - reading.fromNanos())
                        / 1e9;
        leg = reading.leg();
        lastSize = size;
        written += growth + wal;
        largestStep = Math.max(largestStep, growth + wal);
        return written + largestStep > mostBytes;
    }

    /** Why a run has stopped, with the way to go further. */
    String reason() {
        return "it had written " + Numbers.megabytes((long) written) + " of data and WAL, and its bound is "
                + Numbers.megabytes(mostBytes) + ". If the server's disk has room for more, raise --max-data.";
    }
}
