package dev.pgduel.runner.sustain;

import dev.pgduel.api.Settings;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.runner.run.Manifests;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** The one leg of {@code pgduel fsync}. */
public record FsyncLeg(Path disk, Duration time, Path temperatures, Experiments experiments) implements RunOfLegs.Legs {

    @Override
    public void play(RunOfLegs legs) throws IOException {
        try (FsyncLoad load = open();
                LegProbes probes = new LegProbes(null, WatchedMachine.here(disk, temperatures), null)) {
            Manifest facts = Manifests.ofLegs(
                    RunKind.FSYNC, 0, "synced writes of 8 kB, one at a time", Settings.SHIPPED, null, null);
            Leg leg = legs.recorder().begin(facts, "fsync", experiments.ofFsync());
            new LegRunner(legs, leg, load, probes, new LegRunner.Until(null, time)).run(false, second -> {});
            legs.recorder().endLeg(load.end());
        }
    }

    private FsyncLoad open() {
        try {
            return new FsyncLoad(disk);
        } catch (IOException e) {
            throw UnusableFileException.of("write to", disk, e);
        }
    }
}
