package dev.pgduel.testbed.proxy;

import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.SslMode;
import dev.pgduel.testbed.ServerSession;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/** A proxy that adds a round-trip time, with the delay that it really gives. */
public final class AddedDelay implements AutoCloseable {
    private static final Duration SAMPLING = Duration.ofMillis(800);
    private static final Duration LONGEST_TRIAL = Duration.ofMillis(20);
    private static final int LEAST_SAMPLES = 5;

    private final WireProxy proxy;
    private final Duration measured;
    private final boolean endsTls;

    /** The proxy's hop and its timer take time of their own, so that is measured first and taken off the hold. */
    public AddedDelay(Database target, Duration wanted) {
        endsTls = needsServerName(target);
        try (WireProxy warming = WireProxy.delaying(target, Duration.ofNanos(1_000), endsTls)) {
            median(warming.database(), Duration.ZERO); // Warms the proxy's code.
        }
        Duration trial = Collections.min(List.of(wanted, LONGEST_TRIAL));
        Duration overhead;
        try (WireProxy first = WireProxy.delaying(target, trial, endsTls)) {
            overhead = added(target, first, trial).minus(trial);
        }
        proxy = WireProxy.delaying(target, Collections.max(List.of(Duration.ZERO, wanted.minus(overhead))), endsTls);
        measured = added(target, proxy, trial);
    }

    /** A client that connects to the proxy's address sends no server name, and some servers route by that (SNI). */
    private static boolean needsServerName(Database target) {
        try (WireProxy plain = new WireProxy(target)) {
            ServerSession.open(plain.database()).close();
            return false;
        } catch (DatabaseException e) {
            return target.sslMode() != SslMode.DISABLE;
        }
    }

    /** Whether the proxy does the TLS to the server, so that its clients do none. */
    public boolean endsTls() {
        return endsTls;
    }

    public WireProxy proxy() {
        return proxy;
    }

    /** A query's median time through the proxy, less that without it, with no other load. */
    public Duration measured() {
        return measured;
    }

    /** Cores that have idled answer slower, behind a real network too, so the direct queries get as long a pause. */
    private static Duration added(Database target, WireProxy proxy, Duration pause) {
        return median(proxy.database(), Duration.ZERO).minus(median(target, pause));
    }

    private static Duration median(Database database, Duration pause) {
        try (ServerSession session = ServerSession.open(database)) {
            Histogram nanos = new Histogram(3);
            for (long end = System.nanoTime() + SAMPLING.toNanos();
                    System.nanoTime() < end || nanos.getTotalCount() < LEAST_SAMPLES; ) {
                LockSupport.parkNanos(pause.toNanos());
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
