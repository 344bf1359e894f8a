package dev.pgduel.harness.catalog;

import dev.pgduel.api.BadInputException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in contenders, read from the {@code driver.properties} in each driver's folder. It loads no adapter. */
public final class Catalog {
    /** The system property that names the folder of drivers. */
    public static final String PROPERTY = "pgduel.drivers";

    private final List<BuiltIn> builtIns = new ArrayList<>();

    public Catalog(Path drivers) {
        for (Path folder : list(drivers)) {
            if (Files.exists(folder.resolve("driver.properties"))) {
                read(folder);
            }
        }
        builtIns.sort(Comparator.comparingInt(BuiltIn::rank));
    }

    /** Finds the drivers by {@link #PROPERTY}, or beside a jar in a distribution, or from that jar in a checkout. */
    public static Catalog near(Path jar) {
        String named = System.getProperty(PROPERTY);
        Stream<Path> places = named != null
                ? Stream.of(Path.of(named))
                : Stream.of("drivers", "../../drivers/bundle/target/drivers").map(jar.toAbsolutePath()::resolveSibling);
        return new Catalog(places.filter(Files::isDirectory)
                .findFirst()
                .orElseThrow(() -> new BadInputException("There is no folder of drivers for " + jar
                        + ". Build it with mvn package, or name it with -D" + PROPERTY + "=DIR."))
                .normalize());
    }

    /** The jar or folder that a class was loaded from. */
    public static Path jarOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    public BuiltIn named(String name) {
        return builtIns.stream()
                .filter(builtIn -> builtIn.name().equals(name))
                .findFirst()
                .orElseThrow(() -> BadInputException.unknown(
                        "contender", name, builtIns.stream().map(BuiltIn::name).toList()));
    }

    public List<BuiltIn> all() {
        return List.copyOf(builtIns);
    }

    /** The contenders of a default run, the baseline first. */
    public List<BuiltIn> defaults() {
        return builtIns.stream().filter(builtIn -> builtIn.rank() > 0).toList();
    }

    private void read(Path folder) {
        Properties file = new Properties();
        String settings;
        try (Reader reader = Files.newBufferedReader(folder.resolve("driver.properties"))) {
            file.load(reader);
            settings =
                    Files.exists(folder.resolve("advised.txt")) ? Files.readString(folder.resolve("advised.txt")) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (String name : file.getProperty("contenders").split(",\\s*", -1)) {

            builtIns.add(new BuiltIn(
                    name,
                    file.getProperty("driver"),
                    file.getProperty("wraps", file.getProperty("driver")),
                    options(file.getProperty(name + ".options")),
                    Integer.parseInt(file.getProperty(name + ".jdk", "17")),
                    Integer.parseInt(file.getProperty(name + ".rank", "0")),
                    file.getProperty("library"),
                    file.getProperty("poolOption"),
                    options(file.getProperty("advised")),
                    new BuiltIn.Cure(
                            settings,
                            file.getProperty("advised.price", ""),
                            file.getProperty("advised.otherwise", ""),
                            options(file.getProperty("advised.kernel"))),
                    folder));
        }
    }

    /** The jars in a folder, by name. */
    public static List<Path> jarsIn(Path folder) {
        return list(folder).stream()
                .filter(file -> file.toString().endsWith(".jar"))
                .toList();
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, String> options(@Nullable String list) {
        return list == null ? Map.of() : ContenderSpec.parse("options," + list).options();
    }
}
