package dev.pgduel.cli.options;

import dev.pgduel.runner.process.Jdk;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names the JDK of the measured JVMs. */
final class JdkOption {
    @Option(names = "--jdk", paramLabel = "DIR", description = "The JDK to measure on. Default: the one in use.")
    private @Nullable Path home;

    Jdk resolve() {
        return Jdk.at(home);
    }
}
