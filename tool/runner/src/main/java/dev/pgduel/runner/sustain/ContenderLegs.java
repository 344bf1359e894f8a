package dev.pgduel.runner.sustain;

import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Setup;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.sustain.SustainedWriter;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.ForkedJvm;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.Profiler;
import dev.pgduel.runner.run.Manifests;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.DriverContender;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The legs of {@code pgduel sustain}: each contender with each variant, one after another. */
public record ContenderLegs(
        List<DriverContender> writers,

        Writes writes,
        Order.Sustain order,
        LegRunner.Until until,
        Settings settings,
        @Nullable Integer pool,
        boolean flame,
        long seed,
        Jdk jdk,
        LegPlan plan)
        implements RunOfLegs.Legs {
    @Override
    public void play(RunOfLegs legs) throws IOException {
        playAll(legs);
    }

    /** Plays every leg. Returns false if the disk has no room for another. */
    boolean playAll(RunOfLegs legs) throws IOException {
        if (writers.size() * plan.variants().size() > 1) {
            rehearse(legs);
        }
        for (DriverContender writer : writers) {
            for (Variant variant : plan.variants()) {
                if (!play(legs, writer, variant)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Finds a mistake in a late leg now, and not after an hour of the early ones. */
    private void rehearse(RunOfLegs legs) {
        legs.run().say("Checking every load before the first.");
        for (Variant variant : plan.variants()) {
            try (LegDatabase database = database(legs, writers.get(0), variant)) {
                writes.prepare(database);
                for (DriverContender writer :
                        variant.equals(plan.variants().get(0)) ? writers : List.<DriverContender>of()) {

                    writer.load()
                            .open(
                                    database.access().database(),
                                    database.access().options(settings, pool, writer.wireOptions()))
                            .close();
                }
            }
        }
    }

    private LegDatabase database(RunOfLegs legs, DriverContender writer, Variant variant) {
        return new LegDatabase(legs.run(), plan, variant, writer.connections(pool), writes.ownTables());
    }

    /** Plays one leg. Returns false if the disk has no room for another. */
    private boolean play(RunOfLegs legs, DriverContender writer, Variant variant) throws IOException {
        int number = legs.recorder().nextLeg();
        String label = variant.label(writer.label());
        try (LegDatabase database = database(legs, writer, variant)) {
            WorkloadSpec.Scripts workload = writes.prepare(database);
            RowCheck check = new RowCheck(
                    database,
                    RowCheck.tableOf(workload.scripts().get(0).sends().get(0).sql()));
            database.settle(number);
            Manifest facts = Manifests.ofLegs(
                    RunKind.SUSTAIN,
                    seed,
                    writes.describe() + "; " + Numbers.count(order.threads(), "thread"),
                    settings,
                    jdk,
                    database.facts());
            try (LegProbes probes = database.probes();
                    ContenderLoad load = new ContenderLoad(
                            number, fork(legs.run(), writer, database, number, label), order, database::sayWritten)) {
                Options options = database.access()
                        .options(settings, pool, writer.driverOptions())
                        .withDeadline(ContenderLoad.CALL_DEADLINE);
                Setup setup = load.open(
                        writer.opening(database.access().database(), options, workload, Seeds.of(seed, number)));
                if (variant.equals(plan.variants().get(0))) {
                    legs.run().manifest().addContender(writer.entry(setup, pool, Map.of(), writer.jars()));
                }
                boolean room;
                Leg leg;
                try (FlameSlices slices = flame
                        ? new FlameSlices(
                                load.process().orElseThrow().pid(),
                                legs.run().folder().path(),
                                number)
                        : null) {
                    leg = legs.recorder()
                            .begin(
                                    facts,
                                    label,
                                    plan.experiments().ofContender(writer.spec(), variant, writes.ownTables()));
                    room = new LegRunner(legs, leg, load, probes, until)
                            .run(true, slices == null ? second -> {} : slices::at);
                    if (slices != null) {
                        slices.finish();
                    }
                }
                check.end(legs, leg, load.end(), writes.ownTables());
                return room;
            }
        }
    }

    private ForkedJvm fork(Run run, DriverContender writer, LegDatabase database, int number, String label)
            throws IOException {
        List<String> arguments = writer.jvmArguments(flame ? Profiler.JVM_ARGUMENTS : List.of());
        return ForkedJvm.of(
                label,
                jdk,
                arguments,
                SustainedWriter.class,
                database.access().database().password(),
                run.folder().raw("leg-" + number).resolve("jvm.log"),
                run.abort());
    }
}
