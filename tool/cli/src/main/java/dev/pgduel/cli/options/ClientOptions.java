package dev.pgduel.cli.options;

import dev.pgduel.api.Settings;
import dev.pgduel.runner.process.Jdk;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say how any contender is run. */
public final class ClientOptions {
    @Option(
            names = "--settings",
            paramLabel = "equal|shipped|tuned",
            description =
                    "equal gives every driver the same pool, TLS and statement cache. shipped keeps each library's defaults. tuned is equal with the options that help each. Default: equal, or for faults shipped.")
    public Settings settings = Settings.EQUAL;

    @Mixin
    private final JdkOption jdk = new JdkOption();

    public Jdk jdk() {
        return jdk.resolve();
    }
}
