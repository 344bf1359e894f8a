package dev.pgduel.results.diagnosis;

import static java.util.Objects.requireNonNull;

import dev.pgduel.results.store.Layer;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Probe;
import dev.pgduel.results.store.Reading;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds where the extra time went when writing a row became slower. Many times a second the server was asked what its backends were doing, which
 * splits the clock between the client, the server and the disk. The other probes must then bear the largest part out.
 */
final class LayerFinder {
    private static final double MOST = 0.5;
    private static final double LITTLE = 0.25;
    private static final double HOTTER_CELSIUS = 5;

    private final Contrast contrast;
    private final boolean diskAlone;
    private final List<String> evidence = new ArrayList<>();

    private LayerFinder(Contrast contrast, boolean diskAlone) {
        this.contrast = contrast;
        this.diskAlone = diskAlone;
    }

    /** With {@code diskAlone} the load was plain writes to a file, with no client or server in the way. */
    static Blame blame(Contrast contrast, Leg leg, boolean diskAlone) {
        LayerFinder judge = new LayerFinder(contrast, diskAlone);
        Layer layer = judge.layer();
        return new Blame(
                layer, judge.evidence, judge.ruledOut(layer), leg.experiments().get(layer));
    }

    private Layer layer() {
        if (contrast.normal().readings().isEmpty()
                || contrast.slow().readings().size() < 2
                || !(contrast.slow().perSecond() < contrast.normal().perSecond())) {
            evidence.add("the probes, which are read once a second, saw too little of it");
            return Layer.UNKNOWN;
        }
        if (contrast.part(Probe.GC_PAUSES) >= LITTLE) {
            account(Probe.GC_PAUSES, "the JVM's GC pauses");
            cite(Probe.GC_PAUSES, Probe.HEAP, Probe.CLIENT_CPU);
            return Layer.CLIENT;
        }
        if (contrast.part(Probe.SERVER_BLOCKED) >= MOST) {
            account(Probe.SERVER_BLOCKED, "waits inside the server that are not for the disk");
            citeWait();
            return Layer.SERVER;
        }
        boolean onDisk = diskAlone || contrast.part(Probe.SERVER_ON_DISK) >= MOST;
        boolean diskSlowed = contrast.factor(Probe.WRITE_LATENCY) >= 1.3 || contrast.factor(Probe.QUEUE) >= 1.5;
        if (onDisk && !serverWorksHarder() && (diskSlowed || !isCrowded())) {
            return disk();
        }
        if (isCrowded() || coresSlowed()) {
            evidence.add(
                    isCrowded()
                            ? "something outside the run took CPU time"
                            : "a row cost client and server alike more CPU, as when the cores themselves slow down");
            cite(Probe.OTHER_CPU, Probe.STEAL);
            citeHeat();
            return Layer.UNKNOWN;
        }
        if (contrast.part(Probe.SERVER_RUNNING)
                        + contrast.part(Probe.SERVER_BLOCKED)
                        + (serverWorksHarder() ? contrast.part(Probe.SERVER_ON_DISK) : 0)
                >= MOST) {
            return server();
        }
        if (contrast.part(Probe.SERVER_IDLE) >= MOST) {
            account(Probe.SERVER_IDLE, "the server waiting for its next call");
            cite(Probe.CLIENT_CPU);
            if (contrast.cpuPart(Probe.CLIENT_CPU) >= MOST) {
                return Layer.CLIENT;
            }
            evidence.add("the client was not busy in that time, so it may have gone on the network or in a lock");
            return Layer.UNKNOWN;
        }
        evidence.add(
                contrast.has(Probe.SERVER_IDLE)
                        ? "no layer accounts for half of the added time"
                        : "the server's waits could not be read");
        cite(Probe.SERVER_IDLE, Probe.SERVER_RUNNING, Probe.SERVER_ON_DISK);
        return Layer.UNKNOWN;
    }

    private Layer disk() {
        if (diskAlone) {
            evidence.add("the load is nothing but synced writes");
        } else {
            account(Probe.SERVER_ON_DISK, "the server waiting for its disk");
            citeWait();
        }
        cite(Probe.WRITE_LATENCY, Probe.QUEUE, Probe.WRITTEN, Probe.IOWAIT);
        if (contrast.factor(Probe.WRITTEN) > 1.2) {
            evidence.add("the disk wrote more while this load wrote less, so something else was writing to it");
        }
        if (contrast.factor(Probe.FREE) < 0.5) {
            cite(Probe.FREE);
        }
        citeHeat();
        return Layer.DISK;
    }

    private Layer server() {
        account(Probe.SERVER_RUNNING, "the server running");
        if (serverWorksHarder()) {
            account(Probe.SERVER_ON_DISK, "reads and writes of the server's own making");
            citeWait();
            if (contrast.has(Probe.WAL)) {
                evidence.add(
                        "the WAL for a row changed by a factor of " + Numbers.plain(contrast.factorPerRow(Probe.WAL)));
            }
        }
        cite(Probe.SERVER_CPU, Probe.CHECKPOINTING, Probe.AUTOVACUUM, Probe.DATA);
        return Layer.SERVER;
    }

    /** A server that asks more of a sound disk waits for it too: in a checkpoint, or once an index outgrows the cache. */
    private boolean serverWorksHarder() {
        return contrast.factorPerRow(Probe.WAL) >= 1.5
                || contrast.rise(Probe.CHECKPOINTING) >= 50
                || contrast.risenWait()
                        .filter(wait -> wait.matches("IO:DataFile(Read|Write)"))
                        .isPresent();
    }

    private boolean isCrowded() {
        return contrast.rise(Probe.OTHER_CPU) >= 0.4 || contrast.rise(Probe.STEAL) >= 10;
    }

    private boolean coresSlowed() {
        double client = contrast.factorPerRow(Probe.CLIENT_CPU);
        double server = contrast.factorPerRow(Probe.SERVER_CPU);
        return !serverWorksHarder() && Math.min(client, server) >= Math.max(1.3, 0.7 * Math.max(client, server));
    }

    private void account(Probe state, String what) {
        evidence.add(share(contrast.part(state)) + " is " + what);
    }

    private static String share(double part) {
        return Math.round(100 * Math.max(0, Math.min(1, part))) + "% of the added time";
    }

    private void cite(Probe... probes) {
        Arrays.stream(probes).filter(contrast::has).map(contrast::went).forEach(evidence::add);
    }

    private void citeWait() {
        contrast.risenWait().ifPresent(wait -> evidence.add("the wait event that grew most is " + wait));
    }

    private void citeHeat() {
        contrast.risen(Reading::celsius, HOTTER_CELSIUS)
                .filter(contrast.normal().means(Reading::celsius)::containsKey)
                .ifPresent(sensor -> evidence.add(
                        "the sensor " + sensor + " rose from " + celsius(contrast.normal(), sensor) + " to "
                                + celsius(contrast.slow(), sensor) + " \u00b0C, so that part may be throttling"));
    }

    private static long celsius(Stretch stretch, String sensor) {
        return Math.round(requireNonNull(stretch.means(Reading::celsius).get(sensor)));
    }

    /** Only a probe that was read can rule something out. */
    private List<String> ruledOut(Layer blamed) {
        List<String> cleared = new ArrayList<>();
        if (blamed != Layer.CLIENT && contrast.part(Probe.GC_PAUSES) < LITTLE) {
            cleared.add("GC, with " + share(contrast.part(Probe.GC_PAUSES)));
        }
        if (blamed != Layer.CLIENT && contrast.part(Probe.SERVER_IDLE) < LITTLE) {
            cleared.add("the client and its driver, with " + share(contrast.part(Probe.SERVER_IDLE)));
        }
        if (blamed != Layer.SERVER
                && contrast.part(Probe.SERVER_RUNNING) + contrast.part(Probe.SERVER_BLOCKED) < LITTLE
                && !serverWorksHarder()) {
            cleared.add("the server's own work, with "
                    + share(contrast.part(Probe.SERVER_RUNNING) + contrast.part(Probe.SERVER_BLOCKED)));
        }
        if (blamed != Layer.DISK && contrast.part(Probe.SERVER_ON_DISK) < LITTLE) {
            cleared.add("the disk, with " + share(contrast.part(Probe.SERVER_ON_DISK)));
        }
        if (contrast.has(Probe.OTHER_CPU) && !isCrowded()) {
            cleared.add("a busy machine, since " + contrast.went(Probe.OTHER_CPU));
        }
        if (contrast.has(Probe.TEMPERATURE)
                && contrast.risen(Reading::celsius, HOTTER_CELSIUS).isEmpty()) {
            cleared.add("heat, since " + contrast.went(Probe.TEMPERATURE));
        }
        return cleared;
    }
}
