package dev.pgduel.runner.http;

import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.meter.JvmThreads;
import dev.pgduel.results.store.Turn;
import dev.pgduel.testbed.probe.ProcessProbe;
import java.util.function.Supplier;

/**
 * Meters a server's JVM. Its CPU is read from outside, which costs it nothing, and leaves out the compiler's. Its
 * allocation is asked of the JVM itself.
 */
public final class ServerMeter {

    private final long pid;
    private final JvmThreads threads;
    private final Supplier<JvmMeter.Reading> inside;
    private JvmMeter.Reading told;
    private JvmMeter.Reading rested;
    private JvmMeter.Reading begun;

    public ServerMeter(long pid, Supplier<JvmMeter.Reading> inside) {
        this.pid = pid;
        this.threads = new JvmThreads(pid);
        this.inside = inside;
        told = inside.get();
        rested = read();
        begun = rested;
    }

    private JvmMeter.Reading read() {
        long compiledNanos = threads.compilerNanos();
        return new JvmMeter.Reading(
                System.nanoTime(), ProcessProbe.cpuNanos(pid) - compiledNanos, 0, compiledNanos / 1_000_000);
    }

    /** A load is about to begin. */
    void begin() {
        begun = read();
    }

    /** The load is over. The meter was read around all of it, so its turn gets a share by its calls. */
    Turn.JvmUse end(Turn turn) {
        JvmMeter.Reading used = read().since(begun);
        JvmMeter.Reading waiting = begun.since(rested);
        JvmMeter.Reading before = told;
        told = inside.get();
        threads.find();
        rest();
        JvmMeter.Reading own = told.since(before);
        return new Turn.JvmUse(
                turn.windowShare(used.cpuNanos()),
                turn.windowShare(own.bytes()),
                rested.jitMillis() > 0 ? used.jitMillis() : own.jitMillis(),
                waiting.nanos(),
                waiting.cpuNanos());
    }

    /**
     * Notes that the server is idle from now on, and returns the milliseconds for which it compiled since the load
     * began.
     */
    long rest() {
        rested = read();
        return rested.since(begun).jitMillis();
    }

    boolean isCompiling() {
        return threads.isCompiling();
    }
}
