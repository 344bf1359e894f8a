package dev.pgduel.cli.options;

import dev.pgduel.results.store.Cores;
import dev.pgduel.results.summary.LoadKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that time rounds. */
public final class MeasuringOptions {
    @Option(
            names = "--rate",
            paramLabel = "N",
            split = ",",
            converter = Converters.Rate.class,
            description = "Send so many calls a second, whatever the replies do.")
    List<Integer> rates = new ArrayList<>();

    @Option(
            names = "--p99",
            paramLabel = "TIME",
            description =
                    "A target for the 99th percentile of latency, such as 20ms. With --rate, find the smallest pool that meets it, and the cores that this takes. Alone, find the highest rate that meets it.")
    private @Nullable Duration p99;

    @Mixin
    final JvmOptions jvm = new JvmOptions();

    @Option(
            names = "--cores",
            paramLabel = "split|shared",
            split = ",",
            description =
                    "Give the measured JVMs and the database half of the cores each, let them share all, or measure both. Default: split on a private server.")
    List<Cores> cores = new ArrayList<>();

    @Mixin
    final TimingOptions timing = new TimingOptions();

    @Mixin
    final GateOption gate = new GateOption();

    @Mixin
    final FlameOption flame = new FlameOption();

    LoadKind load() {
        return LoadKind.of(!rates.isEmpty(), p99);
    }

    /** For a resumed run: plans at least one round beyond those that it has. */
    public void continueAfter(int wholeRounds, boolean roundsGiven) {
        timing.continueAfter(wholeRounds, roundsGiven);
    }
}
