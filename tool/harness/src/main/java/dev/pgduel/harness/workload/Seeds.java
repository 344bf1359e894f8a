package dev.pgduel.harness.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.UUID;

/** Makes seeds from a run's seed. A sum or a hash code would give two contenders, or two pools, the same one. */
public final class Seeds {
    private Seeds() {}

    /** A seed that differs whenever one of the parts prints differently. */
    public static long of(long seed, Object... parts) {
        return UUID.nameUUIDFromBytes((seed + " " + Arrays.toString(parts)).getBytes(UTF_8))
                .getLeastSignificantBits();
    }

    /** The random numbers of one caller, or of one call of a schedule. */
    public static SplittableRandom random(long seed, long caller) {
        return new SplittableRandom(new SplittableRandom(seed).nextLong() + caller).split();
    }
}
