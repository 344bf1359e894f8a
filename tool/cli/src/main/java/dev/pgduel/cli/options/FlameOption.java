package dev.pgduel.cli.options;

import picocli.CommandLine.Option;

/** The option that asks for profiles. */
public final class FlameOption {
    @Option(names = "--flame", description = "Profile each contender's JVM, and store flame graphs.")
    public boolean isGiven;
}
