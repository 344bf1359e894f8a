package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.runner.scenario.Lineup;
import dev.pgduel.runner.scenario.Placements;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.scenario.StopRule;
import dev.pgduel.testbed.CoreSplit;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what runs, which {@code explain} takes too.  */
public final class ScenarioOptions {

    /** A pool that is sized with no network before its database is too small to deploy. This is a usual round trip within a region. */
    private static final Duration DEPLOYED_ROUND_TRIP = Duration.ofMillis(1);

    @Option(
            names = "--baseline",
            paramLabel = "LABEL",
            description = "The contender to compare with. Default: the first.")
    private @Nullable String baseline;

    @Mixin
    private final PointOptions points = new PointOptions();

    public Scenario resolve(
            Subject.Source source,
            RunKind kind,
            Scenario.Defaults defaults,
            MeasuringOptions measuring,
            ServerOptions serverOptions,
            Resolution resolution) {
        Limits gate = measuring.gate.gate();
        TimingOptions timing = measuring.timing;
        LoadKind load = measuring.load();
        StopRule stop = timing.stopRule(gate, defaults, load, resolution);
        ServerChoice server = serverOptions.resolve(resolution);
        Subject subject = source.resolve(server, baseline, resolution);
        Lineup lineup = measuring.jvm.applyTo(subject.lineup(), subject.jdk(), resolution);
        lineup.drivers().stream()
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
                resolution.warnings());
        resolution.store("--cores", placements.each());
        List<Point> all = points.resolve(
                load,
                measuring.rates,
                timing.quick() ? defaults.quickThreads() : defaults.threads(),
                subject.settings(),
                placements.each(),
                load.sizesPools() && kind.measured().hasDeployablePool && server.database() == null
                        ? DEPLOYED_ROUND_TRIP
                        : Duration.ZERO,
                lineup.contenders().size(),
                resolution);
        return new Scenario(
                kind,
                lineup.contenders().size() > 1 || (kind.measured().hasControlAlone && !load.sizesPools())
                        ? lineup.withControl()
                        : lineup.contenders(),
                resolution.store("--baseline", lineup.baseline().label()),
                subject.settings(),
                subject.workload(),
                all,
                load,
                measuring.flame.isGiven,
                timing.resolve(defaults, load, all, gate != null, resolution),
                stop,
                timing.quick(),
                subject.seed(),
                subject.jdk(),
                server,
                placements.split());
    }
}
