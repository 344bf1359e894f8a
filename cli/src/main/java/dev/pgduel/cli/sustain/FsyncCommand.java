package dev.pgduel.cli.sustain;

import static java.util.Objects.requireNonNull;

import dev.pgduel.analysis.UnusableFileException;
import dev.pgduel.analysis.run.Leg;
import dev.pgduel.analysis.run.Warning;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Settings;
import dev.pgduel.cli.StoringCommand;
import dev.pgduel.cli.run.Manifests;
import dev.pgduel.cli.scenario.Converters;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgduel fsync}. */
@Command(
        name = "fsync",
        description = "Times synced 8 kB writes to a disk, with no PostgreSQL in the way.",
        footer = "%nExample: pgduel fsync . --time 120s")
public final class FsyncCommand extends StoringCommand {
    @Parameters(
            paramLabel = "DIR",
            arity = "0..1",
            description = "A folder on the disk under test. The same as --data-dir.")
    private @Nullable Path folder;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "How long to write. Default: 2m.")
    private Duration time = Duration.ofMinutes(2);

    @Mixin
    private final WatchOptions watch = new WatchOptions();

    public FsyncCommand() {}

    @Override
    protected Job resolve(CommandSpec command, List<Warning> warnings) {
        watch.dataDir = folder != null ? folder : watch.dataDir;
        if (watch.dataDir == null) {
            throw new BadInputException("Name a folder on the disk under test, as in: pgduel fsync . --time 120s");
        }
        WatchOptions.check(time, 1);
        Path disk = requireNonNull(watch.disk(false, warnings));
        Experiments experiments = new Experiments(command, disk);
        return (stored, abort, say) ->
                RunOfLegs.hold(stored, abort, say, watch.metricsPort, warnings, run -> write(run, disk, experiments));
    }

    private void write(RunOfLegs run, Path disk, Experiments experiments) throws IOException {
        try (FsyncLoad load = open(disk);
                LegProbes probes = new LegProbes(null, disk, watch.temperatures(), null)) {
            Leg leg = run.ledger()
                    .begin(
                            Manifests.ofLegs(
                                    "fsync", 0, "synced writes of 8 kB, one at a time", Settings.SHIPPED, null, null),
                            "fsync",
                            experiments.ofFsync());
            new Watch(run, leg, load, probes, new Watch.Until(null, time)).run(Optional.empty(), second -> {});
            run.ledger().endLeg(load.end());
        }
    }

    private static FsyncLoad open(Path disk) {
        try {
            return new FsyncLoad(disk);
        } catch (IOException e) {
            throw UnusableFileException.of("write to", disk, e);
        }
    }
}
