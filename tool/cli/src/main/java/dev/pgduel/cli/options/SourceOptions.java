package dev.pgduel.cli.options;

import dev.pgduel.report.read.Sources;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that read results. */
public final class SourceOptions {
    /** What a JTL's timestamps mark. */
    enum Timestamps {
        START,
        END
    }

    @Option(
            names = "--timestamps",
            paramLabel = "start|end",
            description = "What a JTL's timestamps mark. Default: start.")
    private Timestamps timestamps = Timestamps.START;

    @Mixin
    public final FormatOption format = new FormatOption();

    public Sources sources(@Nullable String baseline) {
        return new Sources(baseline, timestamps == Timestamps.END);
    }
}
