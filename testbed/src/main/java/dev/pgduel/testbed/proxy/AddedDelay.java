package dev.pgduel.testbed.proxy;

import dev.pgduel.api.Database;
import dev.pgduel.testbed.ServerSession;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.HdrHistogram.Histogram;

/** A proxy that adds a round-trip time, with the delay that it really gives. */
public final class AddedDelay implements AutoCloseable {
    private static final Duration SAMPLING = Duration.ofMillis(400);
    private static final int LEAST_SAMPLES = 5;

    private final WireProxy proxy;
    private final Duration measured;

    /** The proxy's hop and its timer take time of their own, so that is measured first and taken off the hold. */
    public AddedDelay(Database target, Duration wanted) {
        Duration trial = Duration.ofNanos(Math.min(wanted.toNanos(), 1_000_000));
        Duration overhead;
        try (WireProxy first = WireProxy.delaying(target, trial)) {
            added(target, first); // Warms the proxy's code.
            overhead = added(target, first).minus(trial);
        }
        proxy = WireProxy.delaying(target, Collections.max(List.of(Duration.ZERO, wanted.minus(overhead))));
        measured = added(target, proxy);
    }

    public WireProxy proxy() {
        return proxy;
    }

    /** A query's median time through the proxy, less that without it, with no other load. */
    public Duration measured() {
        return measured;
    }

    private static Duration added(Database target, WireProxy proxy) {
        return median(proxy.database()).minus(median(target));
    }

    private static Duration median(Database database) {
        try (ServerSession session = ServerSession.open(database)) {
            Histogram nanos = new Histogram(3);
            for (long end = System.nanoTime() + SAMPLING.toNanos();
                    System.nanoTime() < end || nanos.getTotalCount() < LEAST_SAMPLES; ) {
                long start = System.nanoTime();
                session.query("select 1");
                nanos.recordValue(System.nanoTime() - start);
            }
            return Duration.ofNanos(nanos.getValueAtPercentile(50));
        }
    }

    @Override
    public void close() {
        proxy.close();
    }
}
