package dev.pgduel.cli.options;

import dev.pgduel.workload.WorkloadChoice;
import dev.pgduel.workload.script.PlainSql;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make the tables of a workload, and take them away. */
final class SetUpOptions {
    @Option(
            names = "--setup",
            paramLabel = "SQL|@FILE",
            description = "Runs once before the first round, to make and fill tables.")
    private @Nullable String setup;

    @Option(
            names = "--teardown",
            paramLabel = "SQL|@FILE",
            description = "Runs once at the end, also after Ctrl-C, if the whole set-up has succeeded.")
    private @Nullable String teardown;

    /** Reads the files. The options then name them as a stored scenario finds them. */
    WorkloadChoice around(WorkloadChoice.Source source, boolean allowWrites) {
        WorkloadChoice choice = new WorkloadChoice(
                source,
                WorkloadOptions.read(setup, "--setup"),
                WorkloadOptions.read(teardown, "--teardown"),
                allowWrites,
                false);
        setup = inFull(choice.setup(), setup);
        teardown = inFull(choice.teardown(), teardown);
        return choice;
    }

    private static @Nullable String inFull(@Nullable PlainSql sql, @Nullable String given) {
        return Optional.ofNullable(sql)
                .flatMap(PlainSql::file)
                .map(file -> "@" + file.toAbsolutePath().normalize())
                .orElse(given);
    }
}
