package dev.pgduel.engine.scenario;

import dev.pgduel.api.BadInputException;
import dev.pgduel.format.Manifest;
import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.testbed.MavenRepository;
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
        if (spec.version() != null) {
            String library = builtIn.library().split(":", 2)[1];
            jars.removeIf(jar -> Manifest.Jar.artifact(name(jar)).equals(library));
            jars.addAll(
                    0,
                    spec.localJar()
                            .map(jar -> List.of(checked(jar)))
                            .orElseGet(() -> MavenRepository.fetch(builtIn.library() + ":" + spec.version())));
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
            if (!release.matches("[\\w.-]+")) {
                throw new BadInputException("\"" + release + "\" is no release. Write one as Maven does, as in "
                        + POOL_VERSION + "=5.1.0.");
            }
            // What the pool shares with the driver, such as Reactor, stays the driver's, so that only the pool changes.
            for (Path jar : MavenRepository.fetch(pool.getValue() + ":" + release)) {
                jars.add(name(jar).startsWith(pool.getKey()) ? 0 : jars.size(), jar);
            }
        }
        return Contender.firstOfEach(jars.stream());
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
