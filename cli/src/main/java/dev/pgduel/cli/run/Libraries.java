package dev.pgduel.cli.run;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.analysis.run.Point;
import dev.pgduel.api.Setup;
import dev.pgduel.api.internal.catalog.BuiltIn;
import dev.pgduel.api.internal.catalog.Catalog;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.cli.scenario.Lineup;
import dev.pgduel.testbed.MavenRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a contender runs on: its driver's jars and its options.
 *
 * @param options the built-in contender's, with the user's over them
 * @param ownPool the pool that those options ask for, or 0
 */
public record Libraries(Contender contender, String driver, List<Path> jars, Map<String, String> options, int ownPool) {
    /** The largest pool that any library ships with. */
    private static final int SHIPPED_POOL = 10;

    public static Libraries of(Contender contender, Catalog catalog) {
        if (!Lineup.hasDriver(contender)) {
            return new Libraries(contender, contender.name(), List.of(), contender.options(), 0);
        }
        BuiltIn builtIn = catalog.named(contender.name());
        Map<String, String> options = builtIn.optionsWith(contender.options());
        int ownPool = options.entrySet().stream()
                .filter(option -> option.getKey().equalsIgnoreCase(builtIn.poolOption())
                        && option.getValue().matches("\\d{1,4}"))
                .mapToInt(option -> Integer.parseInt(option.getValue()))
                .max()
                .orElse(0);
        return new Libraries(contender, builtIn.driver(), jars(builtIn, contender.version()), options, ownPool);
    }

    /** The built-in jars, or another release of the library with what that needs in their place. */
    private static List<Path> jars(BuiltIn builtIn, @Nullable String version) {
        return firstOfEach(Stream.concat(
                version == null ? Stream.empty() : MavenRepository.fetch(builtIn.library() + ":" + version).stream(),
                builtIn.jars().stream()));
    }

    /** Of jars that differ only in their version, the first. */
    public static List<Path> firstOfEach(Stream<Path> jars) {
        Map<String, Path> byArtifact = new LinkedHashMap<>();
        jars.forEach(jar -> byArtifact.putIfAbsent(Manifest.Jar.artifact(String.valueOf(jar.getFileName())), jar));
        return List.copyOf(byArtifact.values());
    }

    /** The most connections that one JVM may hold. An option may raise its pool above the one that was asked for. */
    public int connections(List<Point> routes) {
        return jars.isEmpty()
                ? 0
                : routes.stream()
                        .mapToInt(route -> Math.max(ownPool, requireNonNullElse(route.pool(), SHIPPED_POOL)))
                        .sum();
    }

    /** The contender as it really ran. Its pool is recorded where that is not the one asked for. */
    public Manifest.Entry entry(
            Setup setup, @Nullable Integer askedPool, Map<String, String> more, List<Manifest.Jar> loaded) {
        Map<String, String> settings = new TreeMap<>(setup.details());
        settings.putAll(contender.options());
        settings.putAll(more);
        Integer pool = Objects.equals(askedPool, setup.pool()) || jars.isEmpty() ? null : setup.pool();
        return new Manifest.Entry(
                contender.label(), contender.name(), driver, pool, setup.pipelined(), settings, loaded);
    }

    public static List<Manifest.Jar> hashed(List<Path> jars) throws IOException {
        List<Manifest.Jar> hashed = new ArrayList<>();
        for (Path jar : jars) {
            hashed.add(
                    new Manifest.Jar(String.valueOf(jar.getFileName()), new DigestUtils("SHA-256").digestAsHex(jar)));
        }
        return hashed;
    }
}
