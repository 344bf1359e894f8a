package dev.pgduel.cli.options;

import dev.pgduel.api.Settings;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.scenario.Lineup;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.workload.WorkloadChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** The options that name drivers, and the SQL for them. */
public final class DriverOptions implements Subject {
    @Mixin
    private final ContenderOptions contenders = new ContenderOptions();

    @Mixin
    private final WorkloadOptions workload = new WorkloadOptions();

    @Override
    public WorkloadChoice workload() {
        return workload.resolve();
    }

    @Override
    public Jdk jdk() {
        return contenders.client.jdk();
    }

    @Override
    public Settings settings() {
        return contenders.client.settings;
    }

    @Override
    public Lineup lineup(
            List<ContenderSpec> usual,
            @Nullable String baseline,
            Jdk jdk,
            ServerChoice server,
            List<Warning> warnings) {
        return contenders.lineup(usual, baseline, jdk, server, warnings);
    }

    @Override
    public long seed() {
        return contenders.seed();
    }
}
