package dev.pgduel.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.internal.catalog.Catalog;
import java.nio.file.Path;

/** The distribution that this program runs from. */
public final class Home {
    private Home() {}

    public static Path file(String name) {
        return Path.of(requireNonNull(System.getProperty("pgduel.home"), "Start pgduel with its bin/pgduel script"))
                .resolve(name);
    }

    public static Catalog catalog() {
        return new Catalog(file("drivers"));
    }

    public static String version() {
        return requireNonNullElse(Home.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
