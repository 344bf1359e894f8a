package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.store.Turn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Estimates how long the rare slow calls of a workload take, from how long the warm-up's turns took to drain.
 *
 * <p>Latency would mislead here. A caller that an unfair pool starves also has a long latency, but it holds no connection,
 * and is served at once when the others stop.
 */
final class SlowTail {
    /** Slow calls matter where they are in flight at the end of this share of the turns. */
    private static final double OFTEN = 0.25;

    /** Rarer slow calls matter if they hold at least this share of the connections' time. */
    private static final double HELD_SHARE = 0.05;

    private final List<Duration> drains = new ArrayList<>();
    private double connectionNanos;

    /** Takes a turn, and how much longer than a mean call it took to drain. */
    void add(Turn turn, Duration drain) {
        int threads = requireNonNull(turn.point().threads());
        drains.add(drain);
        connectionNanos += (double) turn.nanos()
                * Math.min(threads, requireNonNullElse(turn.point().pool(), threads));
    }

    Duration length() {
        List<Duration> longestFirst =
                drains.stream().sorted(Comparator.reverseOrder()).toList();
        double heldNanos = 0;
        for (int i = 0; i < longestFirst.size(); i++) {
            heldNanos += (double) longestFirst.get(i).toNanos();
            if (heldNanos >= HELD_SHARE * connectionNanos || i >= OFTEN * (longestFirst.size() - 1)) {
                return longestFirst.get(i);
            }
        }
        return Duration.ZERO;
    }
}
