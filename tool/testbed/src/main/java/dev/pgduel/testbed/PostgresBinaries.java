package dev.pgduel.testbed;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder with {@code initdb} and {@code postgres}.
 *
 * @param origin where they came from, in words that hold no path
 */
public record PostgresBinaries(Path folder, String origin) {

    /** The named folder, else the newest installed PostgreSQL, else one from Maven Central. */
    public static PostgresBinaries find(@Nullable Path named) {
        if (named != null) {
            return Stream.of(named, named.resolve("bin"))
                    .filter(PostgresBinaries::holdsServer)
                    .findFirst()
                    .map(folder -> new PostgresBinaries(folder.toAbsolutePath(), "from --pg-bin"))
                    .orElseThrow(() -> new BadInputException("There are no initdb and postgres in " + named
                            + ". Give --pg-bin the bin folder of a PostgreSQL server, or leave it out."));
        }
        return installed().orElseGet(() -> PostgresDownload.fetch(PostgresDownload.DEFAULT_RELEASE));
    }

    public static Optional<PostgresBinaries> installed() {
        Stream<Path> packaged = Stream.of("/usr/lib/postgresql", "/usr", "/opt/homebrew/opt", "/usr/local/opt")
                .flatMap(parent -> Arrays.stream(requireNonNullElse(new File(parent).listFiles(), new File[0])))
                .filter(folder -> folder.getName().matches("(pgsql-|postgresql@)?\\d{2,3}"))
                .sorted(Comparator.comparingInt(
                        folder -> -Integer.parseInt(folder.getName().replaceAll("\\D", ""))))
                .map(folder -> folder.toPath().resolve("bin"));
        return Stream.concat(Programs.onPath("initdb").map(Path::getParent).stream(), packaged)
                .filter(PostgresBinaries::holdsServer)
                .findFirst()
                .map(folder -> new PostgresBinaries(folder.toAbsolutePath(), "installed"));
    }

    public Path program(String name) {
        return folder.resolve(name);
    }

    static boolean holdsServer(Path folder) {
        return Files.isExecutable(folder.resolve("initdb")) && Files.isExecutable(folder.resolve("postgres"));
    }
}
