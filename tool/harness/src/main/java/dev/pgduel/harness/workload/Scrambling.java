package dev.pgduel.harness.workload;

import dev.pgduel.api.DatabaseException;
import java.util.SplittableRandom;
import org.apache.commons.rng.core.source64.XoRoShiRo128StarStar;

/** The hashes and the permutation of pgbench 15 and later. They give its very numbers, since a script may have stored keys with them. */
final class Scrambling {
    private static final long MURMUR_FACTOR = 0xc6a4a7935bd1e995L;
    private static final int MURMUR_SHIFT = 47;
    private static final long FNV_BASIS = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;
    private static final int PERMUTE_ROUNDS = 6;

    private Scrambling() {}

    /** MurmurHash64A of eight bytes. The libraries that have it take only a seed of 32 bits. */
    @SuppressWarnings("ConstantOverflow") // The hash is defined modulo 2^64.
    static long murmur2(long value, long seed) {
        long hash =
                (seed ^ (Long.BYTES * MURMUR_FACTOR) ^ (fold(value * MURMUR_FACTOR) * MURMUR_FACTOR)) * MURMUR_FACTOR;
        return fold(fold(hash) * MURMUR_FACTOR);
    }

    private static long fold(long bits) {
        return bits ^ (bits >>> MURMUR_SHIFT);
    }

    static long fnv1a(long value, long seed) {
        long hash = FNV_BASIS ^ seed;
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            hash = (hash ^ ((value >>> shift) & 0xFF)) * FNV_PRIME;
        }
        return hash;
    }

    /** Each round stirs the lowest power of two of the places, then the highest, and then turns them all by a random step. */
    static long permute(long value, long size, long seed) {
        if (size < 1) {
            throw new DatabaseException("22023", "The size of permute must be above zero", null);
        }
        if (size == 1) {
            return 0;
        }
        // The JDK's generator is SplitMix64, by which PostgreSQL expands a seed.
        SplittableRandom expanded = new SplittableRandom(seed);
        XoRoShiRo128StarStar keys = new XoRoShiRo128StarStar(expanded.nextLong(), expanded.nextLong());
        long last = size - 1;
        long place = Long.remainderUnsigned(value, size);
        for (int round = 0; round < PERMUTE_ROUNDS; round++) {
            place = last - stir(last - stir(place, size, keys), size, keys);
            long step;
            do {
                step = keys.nextLong() >>> Long.numberOfLeadingZeros(last);
            } while (step > last);
            place = Long.remainderUnsigned(place + step, size);
        }
        return place;
    }

    private static long stir(long place, long size, XoRoShiRo128StarStar keys) {
        long span = Long.highestOneBit(size);
        long odd = keys.nextLong() | 1;
        long mixed = ((place * odd) ^ keys.nextLong()) & (span - 1);
        return place >= span ? place : (2 * mixed % span) + mixed / (span / 2);
    }
}
