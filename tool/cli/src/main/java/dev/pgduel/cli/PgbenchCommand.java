package dev.pgduel.cli;

import dev.pgduel.api.BadInputException;
import dev.pgduel.cli.options.Converters;
import dev.pgduel.cli.options.ProbeOptions;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.cli.options.VariantOptions;
import dev.pgduel.cli.options.WatchedServerOptions;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.sustain.LegPlan;
import dev.pgduel.runner.sustain.PgbenchLegs;
import dev.pgduel.runner.sustain.RunOfLegs;
import dev.pgduel.runner.sustain.Variant;
import dev.pgduel.testbed.Pgbench;
import dev.pgduel.testbed.PostgresBinaries;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pgduel pgbench}. */
@Command(
        name = "pgbench",
        description =
                "Runs the real pgbench, with the probes and the diagnosis of pgduel sustain and no JVM in the way.",
        footer = "%nExample: pgduel pgbench --scale 10 --clients 8 --jobs 2 --time 60s")
final class PgbenchCommand extends StoringCommand {
    /** The workloads that pgbench can run. */
    enum Script {
        TPCB,
        INSERT
    }

    @Option(names = "--workload", paramLabel = "NAME", description = "tpcb (default), or insert as in pgduel sustain.")
    private Script script = Script.TPCB;

    @Option(
            names = "--scale",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "TPC-B's size, in 100,000 accounts of about 15 MB. Default: 10.")
    private int scale = 10;

    @Option(
            names = "--clients",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Connections. Default: 4.")
    private int clients = 4;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "pgbench's threads. Default: 2, or 1 for one client.")
    private @Nullable Integer givenJobs;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            converter = Converters.Seconds.class,
            description = "The length of each load. Default: 2m.")
    private Duration time = Duration.ofMinutes(2);

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            converter = Converters.Seconds.class,
            description = "The length of a window, and of an interval in the logs. Default: 1s.")
    private Duration interval = Duration.ofSeconds(1);

    @Mixin
    private final VariantOptions variants = new VariantOptions();

    @Mixin
    private final ProbeOptions probes = new ProbeOptions();

    @Mixin
    private final WatchedServerOptions serverOptions = new WatchedServerOptions();

    @Override
    Run.Job resolve(Resolution resolution) {
        int jobs = resolution.orDefault("--jobs", givenJobs, Math.min(2, clients));
        if (jobs > clients) {
            throw new BadInputException(
                    "Each job needs a client. Give --jobs " + clients + " at most, or more --clients.");
        }
        if (interval.multipliedBy(3).compareTo(time) > 0 || time.toSeconds() % interval.toSeconds() != 0) {
            throw new BadInputException(
                    "--time must be a whole number of intervals, and three at least. Change it or --interval.");
        }
        List<Variant> legs = variants.variants(1, false, resolution);
        ProbeOptions.check(time, legs.size());
        ServerChoice server = serverOptions.resolve(resolution);
        Pgbench pgbench = Pgbench.find(Optional.ofNullable(server.pgBin()).map(PostgresBinaries::find))
                .orElseThrow(() -> new BadInputException(
                        "pgbench is not installed, and the PostgreSQL that pgduel fetches has none. Install it with apt install postgresql, dnf install postgresql-contrib"
                                + " or brew install postgresql, and put it on the PATH or give --pg-bin."));
        LegPlan plan = variants.plan(legs, server, probes, resolution);
        return RunOfLegs.of(
                new PgbenchLegs(pgbench, script == Script.TPCB ? scale : null, clients, jobs, time, interval, plan),
                probes.metricsPort,
                variants.bound(plan));
    }
}
