package dev.pgduel.cli.options;

import dev.pgduel.api.Settings;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.scenario.Lineup;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.workload.WorkloadChoice;
import org.jspecify.annotations.Nullable;

/** Who is measured, and with what calls: drivers with SQL, or a service with requests. */
public record Subject(WorkloadChoice workload, Lineup lineup, Jdk jdk, Settings settings, long seed) {
    /** The options that make a subject, once the server and the baseline's label are known. */
    public interface Source {
        Subject resolve(ServerChoice server, @Nullable String baseline, Resolution resolution);
    }
}
