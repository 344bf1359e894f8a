package dev.pgduel.cli.options;

import dev.pgduel.api.Settings;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.scenario.Lineup;
import dev.pgduel.runner.scenario.TargetContender;
import dev.pgduel.workload.SqlWorkload;
import java.util.List;
import picocli.CommandLine.Mixin;

/** The options that name drivers, and the SQL for them. */
public final class DriverOptions {
    @Mixin
    private final ContenderOptions contenders = new ContenderOptions();

    @Mixin
    private final WorkloadOptions workload = new WorkloadOptions();

    /** Takes the drivers that the command runs where the user names none. */
    public Subject.Source subject(List<ContenderSpec> usual) {
        return subject(usual, List.of());
    }

    /** Takes any echo servers that run elsewhere too. They go in place of the usual drivers. */
    public Subject.Source subject(List<ContenderSpec> usual, List<TargetContender> targets) {
        return (server, baseline, resolution) -> {
            SqlWorkload sql = workload.resolve(resolution);
            Jdk jdk = contenders.client.jdk();
            Lineup lineup = targets.isEmpty() || contenders.areNamed()
                    ? contenders.lineup(usual, baseline, jdk, server, resolution)
                    : Lineup.of(targets, baseline);
            return new Subject(
                    sql,
                    lineup,
                    jdk,
                    contenders.client.settings(Settings.EQUAL, resolution),
                    contenders.seed(resolution));
        };
    }
}
