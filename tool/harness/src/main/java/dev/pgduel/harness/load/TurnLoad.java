package dev.pgduel.harness.load;

import java.io.Serializable;
import java.time.Duration;

/**
 * How the calls of one turn are sent.
 *
 * @param threads the calls in flight, or at a rate the most that may be
 * @param rate the calls in a second, or 0 for a closed loop
 * @param ramp the least time for which calls are sent before they count
 * @param timed whether the latency is wanted, which takes too long to gather after a short turn
 * @param seed decides the arrivals and the values of the calls at a rate
 */
public record TurnLoad(int threads, int rate, Duration ramp, Duration length, boolean timed, long seed)
        implements Serializable {

    public boolean isClosedLoop() {
        return rate == 0;
    }
}
