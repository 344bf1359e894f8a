package dev.pgduel.runner.process;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.harness.catalog.Catalog;
import java.nio.file.Path;

/** The distribution that this program runs from. */
public final class Distribution {
    private Distribution() {}

    public static Path file(String name) {
        return Path.of(requireNonNull(System.getProperty("pgduel.home"), "Start pgduel with its bin/pgduel script"))
                .resolve(name);
    }

    public static Catalog catalog() {
        return new Catalog(file("drivers"));
    }

    public static String version() {
        return requireNonNullElse(Distribution.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
