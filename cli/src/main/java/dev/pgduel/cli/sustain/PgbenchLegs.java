package dev.pgduel.cli.sustain;

import dev.pgduel.analysis.Numbers;
import dev.pgduel.analysis.run.Leg;
import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.Settings;
import dev.pgduel.cli.run.Manifests;
import dev.pgduel.cli.scenario.ServerChoice;
import dev.pgduel.testbed.Pgbench;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The legs of {@code pgduel pgbench}: one for each variant.
 *
 * @param scale that of TPC-B, or null for the insert
 */
record PgbenchLegs(
        Pgbench pgbench,
        @Nullable Integer scale,
        int clients,
        int jobs,
        Duration time,
        Duration interval,
        List<Variant> variants,
        VariantOptions pacing,
        ServerChoice server,
        @Nullable Path disk,
        Path temperatures,
        Experiments experiments)
        implements RunOfLegs.Legs {
    private static final Duration LONGEST_FILLING = Duration.ofHours(2);

    /** pgbench ends by itself, so this is only for one that hangs. */
    private static final Duration OVERTIME = Duration.ofMinutes(5);

    /** The tables of one step of scale, with their WAL. */
    private static final long BYTES_PER_SCALE = 32L << 20;

    @Override
    public void play(RunOfLegs run) throws IOException {
        if (scale != null && disk != null && DiskGuard.of(disk).isShortOf(scale * BYTES_PER_SCALE)) {
            throw new BadInputException(
                    "--scale " + scale + " needs about " + Numbers.megabytes(scale * BYTES_PER_SCALE)
                            + ", which would fill the disk. Lower it, or give --data-dir.");
        }
        // A mistake in a late leg is found now, and not after the early ones.
        variants.stream().skip(1).forEach(variant -> new Site(run, server, disk, variant, clients, true).close());
        for (Variant variant : variants) {
            if (!play(run, variant)) {
                return;
            }
        }
    }

    /** Gives false if the disk has no room for another leg. */
    private boolean play(RunOfLegs run, Variant variant) throws IOException {
        int number = run.ledger().nextLeg();
        Path raw = run.folder().raw("leg-" + number);
        try (Site site = new Site(run, server, disk, variant, clients, true)) {
            Database database = site.access().database();
            List<String> options = new ArrayList<>(List.of(
                    "--no-vacuum",
                    "--protocol=prepared",
                    "--client=" + clients,
                    "--jobs=" + jobs,
                    "--time=" + time.toSeconds()));
            if (scale != null) {
                run.say("Filling pgbench's tables at scale " + scale + ".");
                Programs.run(
                                pgbench.command(database, List.of("--initialize", "--quiet", "--scale=" + scale)),
                                "",
                                LONGEST_FILLING)
                        .orThrow("pgbench could not make its tables:");
                site.furnish(List.of());
            } else {
                site.furnish(WriteWorkload.INSERT.setup);
                Files.writeString(
                        raw.resolve("script.sql"),
                        WriteWorkload.INSERT.spec.pgbenchScript().orElseThrow());
                options.add("--file=script.sql");
            }
            // Each transaction of either script adds one row to this table.
            RowCheck check =
                    new RowCheck(site, Optional.of(scale != null ? "pgbench_history" : WriteWorkload.INSERT.table));
            site.settle(pacing.coolDownBefore(number));
            String workload =
                    (scale != null ? "TPC-B at scale " + scale : "insert: " + WriteWorkload.INSERT.description) + "; "
                            + pgbench.version() + " in prepared mode, " + Numbers.count(clients, "client") + ", "
                            + Numbers.count(jobs, "job");
            Manifest facts = Manifests.ofLegs("pgbench", 0, workload, Settings.SHIPPED, null, site.facts());
            try (LegProbes probes = site.probes(temperatures);
                    PgbenchLoad load = new PgbenchLoad(
                            number, pgbench.command(database, options), (int) interval.toSeconds(), raw, run.abort())) {
                Leg leg = run.ledger().begin(facts, variant.label("pgbench"), experiments.ofPgbench(variant));
                if (!new Watch(run, leg, load, probes, new Watch.Until(null, time, OVERTIME))
                        .run(site.guard(), second -> {})) {
                    return false;
                }
                check.end(run, leg, load.end(), true);
                return true;
            }
        }
    }
}
