package dev.pgduel.cli.options;

import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that makes a run's chance repeatable. */
final class SeedOption {
    @Option(
            names = "--seed",
            paramLabel = "N",
            description =
                    "Fixes the random values, and the order in which contenders are measured. Default: a new one.")
    private @Nullable Long seed;

    long resolve(Resolution resolution) {
        return resolution.orDefault("--seed", seed, (long) new SecureRandom().nextInt(Integer.MAX_VALUE));
    }
}
