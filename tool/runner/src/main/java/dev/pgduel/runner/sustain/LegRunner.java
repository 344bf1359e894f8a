package dev.pgduel.runner.sustain;

import dev.pgduel.api.adapter.Durations;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Reading;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.store.Window;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.testbed.probe.MachineTotals;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Runs one leg's load to its end, and records it and its probes on one clock. */
public final class LegRunner {
    private static final long SECOND_NANOS = 1_000_000_000;
    private static final long MEAN_SAMPLE_NANOS = SECOND_NANOS / 20;
    private static final int SECONDS_BETWEEN_LINES = 5;

    /** A load that has been told to stop ends within its calls' deadline. */
    private static final Duration LONGEST_STOP = ContenderLoad.CALL_DEADLINE.plusMinutes(1);

    /**
     * The end of a leg: a number of rows, which the load itself keeps to, or a time. A load that keeps its own time is
     * allowed the overtime too.
     */
    public record Until(@Nullable Long rows, Duration time, Duration overtime) {
        public Until(@Nullable Long rows, Duration time) {
            this(rows, time, Duration.ZERO);
        }
    }

    private final RunOfLegs legs;
    private final Leg leg;
    private final Load load;
    private final LegProbes probes;
    private final Until until;
    private final SplittableRandom random = new SplittableRandom();
    private @Nullable DiskGuard guard;
    private long startNanos;
    private long readNanos;
    private int readings;
    private double perSecond;
    private Window atLastReading = new Window(0, 0, 0, null);

    LegRunner(RunOfLegs legs, Leg leg, Load load, LegProbes probes, Until until) {
        this.legs = legs;
        this.leg = leg;
        this.load = load;
        this.probes = probes;
        this.until = until;
    }

    /** Runs the leg. Returns false if the disk was about to fill. */
    boolean run(boolean fillsDisk, LongConsumer eachSecond) throws IOException {
        legs.bound().mustStop(probes.read(leg.number(), 0, 1, load.process(), null)); // Sets the totals.
        probes.disk().ifPresent(disk -> guard = new DiskGuard(disk.totalBytes(), disk.freeBytes()));
        startNanos = System.nanoTime();
        load.start();
        long stopNanos = until.time().plus(until.overtime()).toNanos();
        boolean room = true;
        for (boolean done = false; !done; ) {
            long now = elapsed();
            long second = readNanos + SECOND_NANOS;
            sampleUntil(now >= stopNanos ? now + MEAN_SAMPLE_NANOS : Math.min(second, stopNanos));
            legs.run().abort().check();
            Load.Advance step = load.poll(elapsed() >= stopNanos);
            legs.recorder().add(step.windows());
            done = step.done();
            if (elapsed() >= second - MEAN_SAMPLE_NANOS) {
                Reading reading = record(step);
                eachSecond.accept(elapsed() / SECOND_NANOS);
                Optional<String> shortage = shortage(reading);
                if (fillsDisk && room && !done && shortage.isPresent()) {
                    room = false;
                    stopNanos = elapsed();
                    legs.run()
                            .warn(
                                    Warning.Kind.DISK_NEARLY_FULL,
                                    "The run stopped early, in " + leg.label() + ", because " + shortage.get());
                }
            }
            if (elapsed() > stopNanos + LONGEST_STOP.toNanos()) {
                throw new RunException("A write had still not returned " + Durations.format(LONGEST_STOP)
                        + " after the end. Check the disk and the server.");
            }
        }
        if (until.rows() != null && elapsed() >= until.time().toNanos()) {
            legs.run()
                    .warn(
                            Warning.Kind.INCOMPLETE,
                            leg.label()
                                    + " stopped short of its rows, at its share of the limit of 24h. Ask for fewer.");
        }
        return room;
    }

    /** Why the load must stop, if it must. */
    private Optional<String> shortage(Reading reading) {
        return legs.bound().mustStop(reading)
                ? Optional.of(legs.bound().reason())
                : probes.disk()
                        .filter(this::isNearlyFull)
                        .map(
                                disk -> "its disk had only " + Numbers.megabytes(disk.freeBytes())
                                        + " left. Ask for less, or use a larger disk: --data-dir names that of a private server.");
    }

    private boolean isNearlyFull(MachineTotals.FileSystem disk) {
        guard = guard != null ? guard : new DiskGuard(disk.totalBytes(), disk.freeBytes());
        return guard.mustStop(disk.freeBytes());
    }

    /** The gaps are uneven, so that the samples cannot fall in step with the load. */
    private void sampleUntil(long nanos) {
        for (long left = nanos - elapsed(); left > 0; left = nanos - elapsed()) {
            long gap = random.nextLong(MEAN_SAMPLE_NANOS / 2, MEAN_SAMPLE_NANOS * 3 / 2);
            LockSupport.parkNanos(Math.min(left, gap));
            if (gap < left) {
                probes.sample();
            }
        }
    }

    private Reading record(Load.Advance step) throws IOException {
        long from = readNanos;
        readNanos = elapsed();
        Reading reading = probes.read(leg.number(), from, readNanos, load.process(), step.jvm());
        legs.recorder().add(reading);
        Window last = legs.recorder().last();
        if (last.nanos() > atLastReading.nanos()) {
            perSecond = (last.row() - atLastReading.row()) * 1e9 / (last.nanos() - atLastReading.nanos());
            atLastReading = last;
        }
        legs.metrics().show(leg.label(), last.row(), perSecond, reading);
        if (readings++ % SECONDS_BETWEEN_LINES == 0 && !step.done()) {
            double left = until.rows() == null
                    ? (until.time().toNanos() - readNanos) / 1e9
                    : (until.rows() - last.row()) / perSecond;
            legs.run()
                    .say(leg.label() + ": " + Numbers.plain((double) last.row())
                            + (until.rows() == null ? "" : " of " + Numbers.plain((double) until.rows())) + " after "
                            + readNanos / SECOND_NANOS + " s, now " + Numbers.plain(perSecond) + " a second"
                            + (Double.isFinite(left) && left > 0
                                    ? " (about " + Numbers.plain(Math.ceil(left)) + " s left)"
                                    : ""));
        }
        return reading;
    }

    private long elapsed() {
        return System.nanoTime() - startNanos;
    }
}
