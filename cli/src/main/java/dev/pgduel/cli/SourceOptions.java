package dev.pgduel.cli;

import dev.pgduel.analysis.Analysis;
import dev.pgduel.analysis.read.Sources;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that read results. */
final class SourceOptions {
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

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), markdown, json or csv.")
    Analysis.Format format = Analysis.Format.TEXT;

    Sources sources(@Nullable String baseline) {
        return new Sources(baseline, timestamps == Timestamps.END);
    }
}
