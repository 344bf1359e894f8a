package dev.pgduel.cli.options;

import dev.pgduel.api.Settings;
import dev.pgduel.runner.process.Jdk;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say how any contender is run. */
public final class ClientOptions {
    @Option(
            names = "--settings",
            paramLabel = "equal|shipped|tuned",
            description =
                    "equal gives every driver the same pool, TLS and statement cache. shipped keeps each library's defaults. tuned is equal with the options that help each. ")
    private @Nullable Settings settings;

    @Mixin
    private final JdkOption jdk = new JdkOption();

    public Settings settings(Settings usual, Resolution resolution) {
        return resolution.orDefault("--settings", settings, usual);
    }

    public Jdk jdk() {
        return jdk.resolve();
    }
}
