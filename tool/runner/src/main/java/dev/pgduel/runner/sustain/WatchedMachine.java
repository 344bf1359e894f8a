package dev.pgduel.runner.sustain;

import dev.pgduel.testbed.probe.MachineProbe;
import dev.pgduel.testbed.probe.MachineTotals;
import dev.pgduel.testbed.probe.NodeExporter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The machine and the disk under a leg's server: this one, or another through its exporter. */
interface WatchedMachine extends AutoCloseable {
    /** Returns the machine's use since the last call, or empty if there is no new reading. */
    Optional<MachineProbe.Use> read();

    Optional<MachineTotals.FileSystem> disk();

    /** Whether its CPU is the server's alone, with no part of pgduel on it. */
    boolean isRemote();

    @Override
    default void close() {}

    static WatchedMachine here(Path folder, Path temperatures) throws IOException {
        MachineProbe probe = new MachineProbe(folder, temperatures);
        return new WatchedMachine() {
            @Override
            public Optional<MachineProbe.Use> read() {
                return Optional.of(probe.read());
            }

            @Override
            public Optional<MachineTotals.FileSystem> disk() {
                return Optional.of(new MachineTotals.FileSystem(
                        folder.toString(),
                        folder.toFile().getTotalSpace(),
                        folder.toFile().getUsableSpace()));
            }

            @Override
            public boolean isRemote() {
                return false;
            }
        };
    }

    static WatchedMachine through(NodeExporter exporter, String dataFolder) {
        return new WatchedMachine() {
            private Optional<MachineTotals> last = Optional.empty();

            @Override
            public Optional<MachineProbe.Use> read() {
                Optional<MachineTotals> before = last;
                last = exporter.latest();
                return last.flatMap(now ->
                        before.filter(earlier -> earlier.nanos() < now.nanos()).map(now::since));
            }

            @Override
            public Optional<MachineTotals.FileSystem> disk() {
                return exporter.latest().flatMap(page -> page.fileSystemOf(dataFolder));
            }

            @Override
            public boolean isRemote() {
                return true;
            }

            @Override
            public void close() {
                exporter.close();
            }
        };
    }
}
