package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Settings;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.scenario.Lineup;
import dev.pgduel.runner.scenario.Placements;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.scenario.StopRule;
import dev.pgduel.testbed.CoreSplit;
import dev.pgduel.workload.WorkloadChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what runs, which {@code explain} takes too. {@link #resolve} fills the defaults in, so that they are stored too. */
public final class ScenarioOptions {

    @Option(
            names = "--baseline",
            paramLabel = "LABEL",
            description = "The contender to compare with. Default: the first.")
    private @Nullable String baseline;

    @Mixin
    private final PointOptions points = new PointOptions();

    public Scenario resolve(
            Subject subject,
            RunKind kind,
            Scenario.Defaults defaults,
            MeasuringOptions measuring,
            ServerOptions serverOptions,
            List<Warning> warnings) {
        Limits gate = measuring.gate.gate();
        PaceOptions pace = measuring.pace;
        LoadKind load = measuring.load();
        StopRule stop = pace.stopRule(gate, defaults, load);
        WorkloadChoice workload = subject.workload();
        Jdk jdk = subject.jdk();
        Settings settings = subject.settings();
        ServerChoice server = serverOptions.resolve(warnings::add);
        Lineup lineup =
                measuring.jvm.applyTo(subject.lineup(defaults.contenders(), baseline, jdk, server, warnings), jdk);
        baseline = lineup.baseline().label();
        lineup.contenders().stream()
                .filter(each -> each.ownPool() > 0 && load.sizesPools())
                .findFirst()
                .ifPresent(each -> {
                    throw new BadInputException(
                            "An option of " + each.label()
                                    + ", or of --db, sets the size of its pool, which is what --rate and --p99 are to find. Give the sizes with --pool.");
                });

        Placements placements = Placements.of(
                measuring.cores,
                kind == RunKind.EXPLAIN ? Cores.SHARED : defaults.cores(),
                server,
                CoreSplit::ofThisMachine,
                warnings);
        measuring.cores = placements.each();
        List<Point> all = points.resolve(
                load,
                measuring.rates,
                pace.quick() ? defaults.quickThreads() : defaults.threads(),
                settings,
                placements.each(),
                lineup.contenders().size());
        return new Scenario(
                kind,
                lineup.withControl(),
                baseline,
                settings,
                workload,
                all,
                load,
                measuring.flame.isGiven,
                pace.resolve(defaults, load, all, gate != null),
                stop,
                pace.quick(),
                subject.seed(),
                jdk,
                server,
                placements.split());
    }
}
