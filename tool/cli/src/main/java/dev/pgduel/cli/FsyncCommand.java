package dev.pgduel.cli;

import dev.pgduel.api.BadInputException;
import dev.pgduel.cli.options.ProbeOptions;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.sustain.DataBound;
import dev.pgduel.runner.sustain.FsyncLeg;
import dev.pgduel.runner.sustain.RunOfLegs;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgduel fsync}. */
@Command(
        name = "fsync",
        description = "Times synced 8 kB writes to a disk, with no PostgreSQL in the way.",
        footer = "%nExample: pgduel fsync . --time 120s")
final class FsyncCommand extends StoringCommand {
    @Parameters(
            paramLabel = "DIR",
            arity = "0..1",
            description = "A folder on the disk under test. The same as --data-dir.")
    private @Nullable Path folder;

    @Option(names = "--time", paramLabel = "TIME", description = "How long to write. Default: 2m.")
    private Duration time = Duration.ofMinutes(2);

    @Mixin
    private final ProbeOptions probes = new ProbeOptions();

    @Override
    Run.Job resolve(Resolution resolution) {
        Path named = folder != null ? folder : probes.dataDir;
        if (named == null) {
            throw new BadInputException("Name a folder on the disk under test, as in: pgduel fsync . --time 120s");
        }
        ProbeOptions.check(time, 1);
        Path disk = ProbeOptions.inspected(resolution.store("--data-dir", named), resolution.warnings());
        return RunOfLegs.of(
                new FsyncLeg(disk, time, probes.temperatures(), ProbeOptions.experiments(resolution, disk)),
                probes.metricsPort,
                DataBound.none());
    }
}
