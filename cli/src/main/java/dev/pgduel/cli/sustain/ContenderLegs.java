package dev.pgduel.cli.sustain;

import dev.pgduel.analysis.Numbers;
import dev.pgduel.analysis.run.Leg;
import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.analysis.run.Point;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Setup;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.api.internal.catalog.DriverLoader;
import dev.pgduel.api.internal.workload.WorkloadSpec;
import dev.pgduel.cli.Home;
import dev.pgduel.cli.run.Fork;
import dev.pgduel.cli.run.Libraries;
import dev.pgduel.cli.run.Manifests;
import dev.pgduel.cli.scenario.Jdk;
import dev.pgduel.cli.scenario.ServerChoice;
import dev.pgduel.jmh.link.Order;
import dev.pgduel.jmh.sustain.Sustainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The legs of {@code pgduel sustain}: each contender with each variant, one after another. */
record ContenderLegs(
        List<Contender> contenders,
        List<Variant> variants,
        VariantOptions pacing,
        Writes writes,
        Order.Sustain order,
        Watch.Until until,
        Settings settings,
        @Nullable Integer pool,
        boolean flame,
        long seed,
        Jdk jdk,
        ServerChoice server,
        @Nullable Path disk,
        Path temperatures,
        Experiments experiments)
        implements RunOfLegs.Legs {
    @Override
    public void play(RunOfLegs run) throws IOException {
        List<Libraries> writers = contenders.stream()
                .map(contender -> Libraries.of(contender, Home.catalog()))
                .toList();
        if (writers.size() * variants.size() > 1) {
            rehearse(run, writers);
        }
        for (Libraries writer : writers) {
            for (Variant variant : variants) {
                if (!play(run, writer, variant)) {
                    return;
                }
            }
        }
    }

    /** Finds a mistake in a late leg now, and not after an hour of the early ones. */
    private void rehearse(RunOfLegs run, List<Libraries> writers) {
        run.say("Checking every leg before the first.");
        for (Variant variant : variants) {
            try (Site site = site(run, writers.get(0), variant)) {
                writes.prepare(site);
                for (Libraries writer : variant.equals(variants.get(0)) ? writers : List.<Libraries>of()) {
                    Map<String, String> options = new HashMap<>(writer.options());
                    options.remove("virtualThreads");
                    DriverLoader.isolated(writer.jars())
                            .open(site.access().database(), site.access().options(settings, pool, options))
                            .close();
                }
            }
        }
    }

    private Site site(RunOfLegs run, Libraries writer, Variant variant) {
        return new Site(
                run, server, disk, variant, writer.connections(List.of(Point.NONE.withPool(pool))), writes.ownTables());
    }

    /** Gives false if the disk has no room for another leg. */
    private boolean play(RunOfLegs run, Libraries writer, Variant variant) throws IOException {
        int number = run.ledger().nextLeg();
        String label = variant.label(writer.contender().label());
        try (Site site = site(run, writer, variant)) {
            WorkloadSpec.Custom workload = writes.prepare(site);
            RowCheck check = new RowCheck(site, RowCheck.tableOf(workload.sql()));
            site.settle(pacing.coolDownBefore(number));
            Manifest facts = Manifests.ofLegs(
                    "sustain",
                    seed,
                    writes.describe() + "; " + Numbers.count(order.threads(), "thread"),
                    settings,
                    jdk,
                    site.facts());
            try (LegProbes probes = site.probes(temperatures);
                    ContenderLoad load = new ContenderLoad(number, fork(run, site, number, label), order)) {
                Options options = site.access()
                        .options(settings, pool, writer.options())
                        .withDeadline(ContenderLoad.CALL_DEADLINE);
                Setup setup = load.open(new Order.Open(
                        writer.jars().stream().map(Path::toString).toList(),
                        List.of(new Order.Route(site.access().database().url(), options)),
                        workload,
                        seed + number));
                if (variant.equals(variants.get(0))) {
                    run.ledger().enter(writer.entry(setup, pool, Map.of(), Libraries.hashed(writer.jars())));
                }
                boolean room;
                Leg leg;
                try (FlameSlices slices = flame
                        ? new FlameSlices(
                                load.process().orElseThrow().pid(), run.folder().path(), number)
                        : null) {
                    leg = run.ledger()
                            .begin(
                                    facts,
                                    label,
                                    experiments.ofContender(writer.contender(), variant, writes.ownTables()));
                    room = new Watch(run, leg, load, probes, until)
                            .run(site.guard(), slices == null ? second -> {} : slices::at);
                    if (slices != null) {
                        slices.finish();
                    }
                }
                check.end(run, leg, load.end(), writes.ownTables());
                return room;
            }
        }
    }

    private Fork fork(RunOfLegs run, Site site, int number, String label) throws IOException {
        List<String> arguments = new ArrayList<>(Jdk.MEASURED_ARGUMENTS);
        arguments.addAll(List.of(
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                Home.file("benchmarks.jar").toString(),
                Sustainer.class.getName()));
        return new Fork(
                label,
                jdk.command(arguments),
                site.access().database().password(),
                run.folder().raw("leg-" + number).resolve("jvm.log"),
                run.abort());
    }
}
