package dev.pgduel.runner.sustain;

import static java.util.Objects.requireNonNull;

import dev.pgduel.harness.meter.JvmTotals;
import dev.pgduel.results.store.Probe;
import dev.pgduel.results.store.Reading;
import dev.pgduel.runner.server.Access;
import dev.pgduel.testbed.probe.MachineProbe;
import dev.pgduel.testbed.probe.MachineTotals;
import dev.pgduel.testbed.probe.ProcessProbe;
import dev.pgduel.testbed.probe.ServerProbe;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that is watched beside one leg, turned into one reading a second. */
final class LegProbes implements AutoCloseable {
    private static final double MEGABYTE = 1 << 20;
    private static final Pattern ON_DISK =
            Pattern.compile("IO:.*|(?i)(LWLock|IPC):(WALWrite|WALBufMapping|buffer_?io).*");

    private final @Nullable ServerProbe server;
    private final @Nullable WatchedMachine machine;
    private final @Nullable ProcessHandle postmaster;
    private final Map<Probe, ProcessProbe.CpuTimes> cpu = new EnumMap<>(Probe.class);
    private long pauseMillis;

    /**
     * Opens the probes, which must be done before the load connects.
     *
     * @param access null where there is no server
     * @param machine null where the server's is out of sight
     * @param postmaster the main process of a private server
     */
    LegProbes(@Nullable Access access, @Nullable WatchedMachine machine, @Nullable ProcessHandle postmaster) {
        this.machine = machine;
        this.postmaster = postmaster;
        server = access == null ? null : new ServerProbe(access.database(), access.pooled());
    }

    void sample() {
        if (server != null) {
            server.sample();
        }
    }

    /** The disk under test, as it is now. */
    Optional<MachineTotals.FileSystem> disk() {
        return Optional.ofNullable(machine).flatMap(WatchedMachine::disk);
    }

    /** Returns the readings since the last call. */
    Reading read(int leg, long fromNanos, long toNanos, Optional<ProcessHandle> client, @Nullable JvmTotals jvm) {
        Map<Probe, Double> figures = new EnumMap<>(Probe.class);
        double nanos = (double) (toNanos - fromNanos);
        if (jvm != null) {
            figures.put(Probe.GC_PAUSES, Math.min(100, 1e8 * (jvm.pauseMillis() - pauseMillis) / nanos));
            pauseMillis = jvm.pauseMillis();
            Optional.ofNullable(jvm.heapBytes()).ifPresent(bytes -> figures.put(Probe.HEAP, bytes / MEGABYTE));
        }
        readCpu(client, nanos, figures);
        ServerProbe.Use ofServer = server == null ? null : server.read();
        MachineProbe.Use ofMachine = machine == null ? null : machine.read().orElse(null);
        if (ofServer != null) {
            add(ofServer, figures);
        }
        if (ofMachine != null) {
            add(ofMachine, client.isPresent(), figures);
        }
        disk().ifPresent(disk -> figures.put(Probe.FREE, disk.freeBytes() / MEGABYTE));
        figures.values().removeIf(value -> !Double.isFinite(value));
        figures.replaceAll((probe, value) -> Math.rint(value * 1e3) / 1e3);
        return new Reading(
                leg,
                fromNanos,
                toNanos,
                figures,
                ofServer == null ? Map.of() : ofServer.waits(),
                ofServer == null ? Map.of() : ofServer.statements(),
                ofMachine == null ? Map.of() : ofMachine.celsius());
    }

    private void readCpu(Optional<ProcessHandle> client, double nanos, Map<Probe, Double> figures) {
        Map<Probe, ProcessProbe.CpuTimes> now = new EnumMap<>(Probe.class);
        client.filter(ProcessHandle::isAlive)
                .ifPresent(process -> now.put(Probe.CLIENT_CPU, ProcessProbe.cpuTimes(Stream.of(process))));
        Stream<ProcessHandle> probing = Stream.of(ProcessHandle.current());
        if (postmaster != null) {
            long own = server == null ? -1 : server.backend();
            now.put(
                    Probe.SERVER_CPU,
                    ProcessProbe.cpuTimes(Stream.concat(Stream.of(postmaster), postmaster.children())
                            .filter(process -> process.pid() != own)));
            probing = Stream.concat(probing, postmaster.children().filter(process -> process.pid() == own));
        }
        // With no other client, this process is the load too.
        now.put(
                server == null && client.isEmpty() ? Probe.CLIENT_CPU : Probe.PROBES_CPU,
                ProcessProbe.cpuTimes(probing));
        now.forEach((probe, times) -> Optional.ofNullable(cpu.put(probe, times))
                .ifPresent(before -> figures.put(probe, times.nanosSince(before) / nanos)));
    }

    private static void add(ServerProbe.Use use, Map<Probe, Double> figures) {
        if (!use.waits().isEmpty()) {
            Stream.of(Probe.SERVER_RUNNING, Probe.SERVER_ON_DISK, Probe.SERVER_BLOCKED)
                    .forEach(state -> figures.put(state, 0.0));
            use.waits().forEach((wait, share) -> figures.merge(state(wait), 100 * share, Double::sum));
        }
        figures.put(Probe.WAL, use.walBytesPerSecond() / MEGABYTE);
        figures.put(Probe.CHECKPOINTING, 100 * use.checkpointing());
        figures.put(Probe.AUTOVACUUM, use.autovacuumWorkers());
        figures.put(Probe.DATA, use.databaseBytes() / MEGABYTE);
    }

    /** A backend that waits for the WAL's write lock waits for another's flush, and so for the disk. */
    static Probe state(String wait) {
        return wait.equals(ServerProbe.IDLE)
                ? Probe.SERVER_IDLE
                : wait.equals(ServerProbe.RUNNING)
                        ? Probe.SERVER_RUNNING
                        : ON_DISK.matcher(wait).matches() ? Probe.SERVER_ON_DISK : Probe.SERVER_BLOCKED;
    }

    private void add(MachineProbe.Use use, boolean hasClient, Map<Probe, Double> figures) {
        // What is left of the machine's CPU is known only where every part of the run is.
        List<Probe> own = server == null && !hasClient
                ? List.of(Probe.CLIENT_CPU)
                : List.of(Probe.CLIENT_CPU, Probe.SERVER_CPU, Probe.PROBES_CPU);
        figures.put(
                Probe.OTHER_CPU,
                Math.max(
                        0,
                        use.busyCores()
                                - own.stream()
                                        .mapToDouble(part -> figures.getOrDefault(part, Double.NaN))
                                        .sum()));
        if (requireNonNull(machine).isRemote()) {
            // The exporter cannot tell the server from other programs on its machine.
            figures.put(Probe.SERVER_CPU, use.busyCores());
        }
        figures.put(Probe.IOWAIT, 100 * use.iowaitShare());
        figures.put(Probe.STEAL, 100 * use.stealShare());
        figures.put(Probe.DIRTY, use.dirtyBytes() / MEGABYTE);
        figures.put(Probe.WRITE_LATENCY, use.writeMillis());
        figures.put(Probe.QUEUE, use.queue());
        figures.put(Probe.WRITTEN, use.writtenBytesPerSecond() / MEGABYTE);

        use.celsius().values().stream()
                .max(Double::compare)
                .ifPresent(hottest -> figures.put(Probe.TEMPERATURE, hottest));
    }

    @Override
    public void close() {
        if (machine != null) {
            machine.close();
        }
        if (server != null) {
            server.close();
        }
    }
}
