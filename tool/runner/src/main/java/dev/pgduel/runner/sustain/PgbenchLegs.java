package dev.pgduel.runner.sustain;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.Settings;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.run.Manifests;
import dev.pgduel.testbed.Pgbench;
import dev.pgduel.testbed.Programs;
import dev.pgduel.workload.WriteWorkload;
import dev.pgduel.workload.script.PgbenchScripts;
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
public record PgbenchLegs(
        Pgbench pgbench, @Nullable Integer scale, int clients, int jobs, Duration time, Duration interval, LegPlan plan)
        implements RunOfLegs.Legs {
    private static final Duration LONGEST_FILLING = Duration.ofHours(2);

    /** pgbench ends by itself, so this is only for one that hangs. */
    private static final Duration OVERTIME = Duration.ofMinutes(5);

    /** The tables of one step of scale, with their WAL. */
    private static final long BYTES_PER_SCALE = 32L << 20;

    @Override
    public void play(RunOfLegs legs) throws IOException {
        Path disk = plan.disk();
        if (scale != null && disk != null && DiskGuard.of(disk).isShortOf(scale * BYTES_PER_SCALE)) {
            throw new BadInputException(
                    "--scale " + scale + " needs about " + Numbers.megabytes(scale * BYTES_PER_SCALE)
                            + ", which would fill the disk. Lower it, or give --data-dir.");
        }
        // A mistake in a late leg is found now, and not after the early ones.
        plan.variants().stream()
                .skip(1)
                .forEach(variant -> new LegDatabase(legs.run(), plan, variant, clients, true).close());
        for (Variant variant : plan.variants()) {
            if (!play(legs, variant)) {
                return;
            }
        }
    }

    /** Plays one leg. Returns false if the disk has no room for another. */
    private boolean play(RunOfLegs legs, Variant variant) throws IOException {
        int number = legs.recorder().nextLeg();
        Path raw = legs.run().folder().raw("leg-" + number);
        try (LegDatabase place = new LegDatabase(legs.run(), plan, variant, clients, true)) {
            Database database = place.access().database();
            List<String> options = new ArrayList<>(List.of(
                    "--no-vacuum",
                    "--protocol=prepared",
                    "--client=" + clients,
                    "--jobs=" + jobs,
                    "--time=" + time.toSeconds()));
            if (scale != null) {
                legs.run().say("Filling pgbench's tables at scale " + scale + ".");
                Programs.run(
                                pgbench.command(database, List.of("--initialize", "--quiet", "--scale=" + scale)),
                                "",
                                LONGEST_FILLING)
                        .orThrow("pgbench could not make its tables:");
                place.furnish(List.of());
            } else {
                place.furnish(List.of(WriteWorkload.INSERT.setup()));
                Files.writeString(
                        raw.resolve("script.sql"),
                        PgbenchScripts.ofStatement(
                                        WriteWorkload.INSERT.spec().scripts().get(0))
                                .orElseThrow()
                                .scripts()
                                .get(0)
                                .text());
                options.add("--file=script.sql");
            }
            // Each transaction of either script adds one row to this table.
            RowCheck check =
                    new RowCheck(place, Optional.of(scale != null ? "pgbench_history" : WriteWorkload.INSERT.table));
            place.settle(number);
            String workload =
                    (scale != null ? "TPC-B at scale " + scale : "insert: " + WriteWorkload.INSERT.description) + "; "
                            + pgbench.version() + " in prepared mode, " + Numbers.count(clients, "client") + ", "
                            + Numbers.count(jobs, "job");
            Manifest facts = Manifests.ofLegs(RunKind.PGBENCH, 0, workload, Settings.SHIPPED, null, place.facts());
            try (LegProbes probes = place.probes();
                    PgbenchLoad load = new PgbenchLoad(
                            number,
                            pgbench.command(database, options),
                            (int) interval.toSeconds(),
                            raw,
                            legs.run().abort())) {
                Leg leg = legs.recorder()
                        .begin(
                                facts,
                                variant.label("pgbench"),
                                plan.experiments().ofPgbench(variant));
                Leg.End end = null;
                try {
                    if (!new LegRunner(legs, leg, load, probes, new LegRunner.Until(null, time, OVERTIME))
                            .run(true, second -> {})) {
                        return false;
                    }
                    end = load.end();
                } finally {
                    place.sayWritten(end == null ? legs.recorder().last().row() : end.acknowledged());
                }
                check.end(legs, leg, end, true);
                return true;
            }
        }
    }
}
