package dev.pgduel.runner.scenario;

import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.testbed.MavenRepository;
import dev.pgduel.testbed.TestbedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;

/** Finds the jars of a built-in contender, with the release or the build of its library, and the release of its pool, that the user chose. */
final class DriverJars {
    static final String POOL_VERSION = "poolVersion";

    /** For a contender that is a layer over a driver, such as {@code spring-jdbc}, the release of that driver. */
    static final String DRIVER_VERSION = "driverVersion";

    /** A pool's {@code group:artifact}, by how the names of its jars begin. */
    private static final Map<String, String> POOLS = Map.of(
            "HikariCP-",
            "com.zaxxer:HikariCP",
            "r2dbc-pool-",
            "io.r2dbc:r2dbc-pool",
            "agroal-",
            "io.agroal:agroal-pool");

    private DriverJars() {}

    static List<Path> of(BuiltIn builtIn, ContenderSpec spec) {
        List<Path> jars = new ArrayList<>(builtIn.jars());
        String beneath = Distribution.catalog().named(builtIn.wraps()).library();
        boolean isLayer = !beneath.equals(builtIn.library());
        if (spec.version() != null) {
            try {
                replace(jars, builtIn.library(), spec.version());
            } catch (BadInputException | TestbedException e) {
                throw !isLayer
                        ? e
                        : new BadInputException(
                                e.getMessage() + "\nAfter the @ stands the release of " + builtIn.library()
                                        + ". For that of " + beneath + ", write " + spec.name() + "," + DRIVER_VERSION
                                        + "=" + spec.version() + ".",
                                e);
            }
        }
        String driver = spec.options().get(DRIVER_VERSION);
        if (driver != null) {
            if (!isLayer) {
                throw new BadInputException(spec.name() + " is the driver itself. Leave out " + DRIVER_VERSION
                        + ", and write " + spec.name() + "@" + driver + ".");
            }
            replace(jars, beneath, driver);
        }
        String release = spec.options().get(POOL_VERSION);
        if (release != null) {
            Map.Entry<String, String> pool = POOLS.entrySet().stream()
                    .filter(each ->
                            builtIn.jars().stream().anyMatch(jar -> name(jar).startsWith(each.getKey())))
                    .findFirst()
                    .orElseThrow(() ->
                            new BadInputException("The pool of " + spec.name() + " is part of its library. Leave out "
                                    + POOL_VERSION + ", and write " + spec.name() + "@VERSION."));
            // What the pool shares with the driver, such as Reactor, stays the driver's, so that only the pool changes.
            for (Path jar : fetch(pool.getValue(), release)) {
                jars.add(name(jar).startsWith(pool.getKey()) ? 0 : jars.size(), jar);
            }
        }
        return DriverContender.firstOfEach(jars.stream());
    }

    /** Puts a release of a library, or a jar of it, in the place of the built-in one. */
    private static void replace(List<Path> jars, String library, String version) {
        String artifact = library.split(":", 2)[1];
        jars.removeIf(jar -> Manifest.Jar.artifact(name(jar)).equals(artifact));
        jars.addAll(
                0,
                version.endsWith(".jar")
                        ? List.of(checked(Path.of(version).toAbsolutePath().normalize()))
                        : fetch(library, version));
    }

    private static List<Path> fetch(String library, String release) {
        if (!release.matches("[\\w.-]+")) {
            throw new BadInputException("\"" + release + "\" is no release. Write one as Maven does, as in 5.1.0.");
        }
        return MavenRepository.fetch(library + ":" + release);
    }

    private static Path checked(Path jar) {
        try {
            new ZipFile(jar.toFile()).close();
            return jar;
        } catch (IOException e) {
            throw new BadInputException(
                    (Files.exists(jar) ? jar + " is not a jar" : "There is no jar at " + jar)
                            + ". Name the built jar of the driver's library after the @.",
                    e);
        }
    }

    private static String name(Path jar) {
        return String.valueOf(jar.getFileName());
    }
}
