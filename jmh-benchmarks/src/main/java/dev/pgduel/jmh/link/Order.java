package dev.pgduel.jmh.link;

import java.time.Duration;
import java.util.List;
import dev.pgduel.api.Options;
import java.io.Serializable;
/** What a fork is told to do. */
public sealed interface Order extends Serializable {
    /** Load this driver, and open a client for each target. */
    record Open(List<String> jars, List<Target> targets) implements Order {}

    /** A server, without its password, and the options to open it with. */
    record Target(String url, Options options) implements Serializable {}

    /** Load one target with this many calls in flight. */
    record Turn(int target, int threads, Duration length) implements Order {}

    /** Go on to the next stage: from the warm-up to the measured turns, and from those to closing. */
    record Proceed() implements Order {}
}
