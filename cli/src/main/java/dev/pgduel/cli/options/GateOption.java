package dev.pgduel.cli.options;

import dev.pgduel.analysis.diff.Limits;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that turns a comparison into a gate. */
public final class GateOption {
    @Option(
            names = "--fail-over",
            paramLabel = "LIMITS",
            description =
                    "Exit 1 if a cell is surely worse than the baseline, or the old side, by more than this. 5%% limits the rate and the mean latency; a list can name rate, mean, p50, p99, cpu, bytes and errors, as in rate:5%%,p99:10%%. The share of errors may rise by 0.1%% unless you say otherwise.")
    public @Nullable Limits limits;
}
