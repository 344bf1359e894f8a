package dev.pgduel.cli.options;

import dev.pgduel.api.Settings;
import dev.pgduel.runner.process.Jdk;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how any contender is run. */
public final class ClientOptions {
    @Option(
            names = "--settings",
            paramLabel = "equal|shipped|tuned",
            description =
                    "equal gives every driver the same pool, TLS and statement cache. shipped keeps each library's defaults. tuned is equal with the options that help each. Default: equal, or for faults shipped.")
    public Settings settings = Settings.EQUAL;

    @Option(names = "--jdk", paramLabel = "DIR", description = "The JDK to measure on. Default: the one in use.")
    private @Nullable Path home;

    public Jdk jdk() {
        return Jdk.at(home);
    }
}
