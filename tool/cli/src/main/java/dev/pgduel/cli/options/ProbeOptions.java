package dev.pgduel.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.sustain.DiskGuard;
import dev.pgduel.runner.sustain.Experiments;
import dev.pgduel.testbed.probe.MachineProbe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that watches a sustained load. */
public final class ProbeOptions {
    /** A longer run would outgrow the limit on a run's files. */
    public static final Duration LONGEST = Duration.ofDays(1);

    /** The options that differ from leg to leg, or would clash with the run that suggests an experiment. */
    private static final Set<String> NOT_REPEATED = Set.of(
            "contender",
            "set",
            "unlogged",
            "no-indexes",
            "combined",
            "flame",
            "metrics-port",
            "seed",
            "cool-down",
            "mongodb");

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description =
                    "A folder on the disk under test. Default: the temporary folder. With --db, name it only if that server is on this machine.")
    public @Nullable Path dataDir;

    @Option(
            names = "--metrics-port",
            paramLabel = "PORT",
            description = "Serve the live figures to Prometheus on 127.0.0.1.")
    public @Nullable Integer metricsPort;

    @Option(
            names = "--sensors",
            paramLabel = "DIR",
            description = "Where the temperatures are. Default: /sys/class/hwmon.")
    private @Nullable Path sensors;

    public Path temperatures() {
        if (sensors != null && !Files.isDirectory(sensors)) {
            throw new BadInputException(
                    sensors + " is not a folder. Give --sensors one that is laid out as /sys/class/hwmon.");
        }
        return requireNonNullElse(sensors, MachineProbe.SENSORS);
    }

    /** The folder whose disk is watched, or null where the server's disk is out of sight. */
    public @Nullable Path disk(boolean usersServer, List<Warning> warnings) {
        temperatures();
        if (dataDir == null && usersServer) {
            warnings.add(
                    new Warning(
                            Warning.Kind.SKIPPED,
                            "The server's machine is not known to be this one, so its disk is not watched, and only --max-data stops the run before that disk fills."
                                    + " Give --server-metrics, or if it is this one, name a folder on its disk with --data-dir."));
            return null;
        }
        return inspected(requireNonNullElse(dataDir, Path.of(System.getProperty("java.io.tmpdir"))), warnings);
    }

    /** Returns a folder that can take a load, and warns if it is not on a disk. */
    public static Path inspected(Path folder, List<Warning> warnings) {
        warnings.addAll(DiskGuard.inspect(folder));
        return folder;
    }

    /** Refuses a time that is too short to watch, or legs that are too long together. */
    public static void check(Duration time, int legs) {
        if (time.toSeconds() < 1 || time.multipliedBy(legs).compareTo(LONGEST) > 0) {
            throw new BadInputException("--time must be at least 1s, and all loads together may last 24h at most.");
        }
    }

    public static Experiments experiments(Resolution resolution, @Nullable Path disk) {
        return new Experiments(resolution.words(NOT_REPEATED), disk);
    }
}
