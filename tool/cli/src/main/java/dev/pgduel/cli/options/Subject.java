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

/** The options that say who is measured, and with what calls: drivers with SQL, or a service with requests. */
public interface Subject {
    WorkloadChoice workload();

    Jdk jdk();

    Settings settings();

    /** Takes the contenders that the command has where the user names none. */
    Lineup lineup(
            List<ContenderSpec> usual, @Nullable String baseline, Jdk jdk, ServerChoice server, List<Warning> warnings);

    long seed();
}
