package dev.pgduel.cli.options;

import dev.pgduel.results.gate.Limits;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that turns a comparison into a gate. */
public final class GateOption {
    @Option(
            names = "--gate",
            paramLabel = "LIMITS",
            description =
                    "Check the contenders against the baseline, or the new side against the old. Exit with 0 if every figure is shown to be within its limit, 1 if one is shown to be past it, and 2 if that is undecided. 5%% limits the rate and the mean latency. A list such as cpu:5%%,p99:10%% can name rate, mean, p50, p95, p99, cpu, bytes and errors, and for app also statements, roundTrips, rows and start. The share of errors may rise by 0.1%% unless you say otherwise.")
    private @Nullable Limits gate;

    public @Nullable Limits gate() {
        return gate;
    }
}
