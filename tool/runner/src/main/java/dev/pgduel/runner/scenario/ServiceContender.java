package dev.pgduel.runner.scenario;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Options;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.testbed.MavenRepository;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The user's own service.
 *
 * @param options its system properties, which may hold secrets, and perhaps {@code driver}
 * @param driverJars the release of pgjdbc that goes ahead of the one in its jar, if the user named one
 */
public record ServiceContender(
        String label, Path jar, Map<String, String> options, List<Path> driverJars, List<String> ownJvmArguments)
        implements Contender {
    /** The option that names a release of the driver. All others are system properties. */
    private static final String DRIVER = "driver";

    /** A heap that grows at its own pace makes two copies of one service differ by a tenth in CPU, so this one is fixed. */
    private static final List<String> JVM = List.of("-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch");

    private static final List<String> PLACEHOLDERS =
            List.of("jdbcUrl", "r2dbcUrl", "dbHost", "dbPort", "dbName", "dbUser", "dbPassword", "port");

    /** What a property's value may hold to name the port or the database that the service is given. */
    public static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(" + String.join("|", PLACEHOLDERS) + ")}}");

    /** Other text in double braces may be a template of the service's own. */
    private static final Pattern LIKE_A_PLACEHOLDER =
            Pattern.compile("(?i)\\{\\{\\s*(jdbc|r2dbc|db|port\\b)[\\w-]*\\s*}}");

    private static final Pattern RELEASE = Pattern.compile("pgjdbc@([\\w.-]+)");

    /** Checks the jar, and fetches the driver that the options name. With no label it is called after its jar. */
    public static ServiceContender of(@Nullable String label, Path written, Map<String, String> options) {
        Path jar = written.toAbsolutePath().normalize();
        if (attribute(jar, "Main-Class").isEmpty()) {
            throw new BadInputException(
                    jar
                            + " has no Main-Class, so java -jar cannot run it. Give the executable jar, which holds its libraries.");
        }
        String name = label != null ? label : String.valueOf(jar.getFileName()).replaceFirst("\\.\\w+$", "");
        return new ServiceContender(
                ContenderSpec.checkedLabel(name), jar, options, fetchDriver(options.get(DRIVER)), List.of());
    }

    private static List<Path> fetchDriver(@Nullable String driver) {
        if (driver == null) {
            return List.of();
        }
        Matcher release = RELEASE.matcher(driver);
        if (!release.matches()) {
            throw new BadInputException(
                    "Write another release of the driver as driver=pgjdbc@42.7.3. For another driver, build a second jar.");
        }
        return MavenRepository.fetch("org.postgresql:postgresql:" + release.group(1)).stream()
                .filter(each -> String.valueOf(each.getFileName()).startsWith("postgresql-"))
                .toList();
    }

    /** Reads each {@code NAME=VALUE}. */
    public static Map<String, String> parseProperties(List<String> written) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (String each : written) {
            String[] parts = each.split("=", 2);
            if (parts.length == 1 || !parts[0].matches("\\w[\\w.\\[\\]-]*")) {
                throw new BadInputException("Write a property as NAME=VALUE, as in spring.profiles.active=bench.");
            }
            if (each.contains(Passwords.STARS)) {
                throw new BadInputException("The secret in " + parts[0]
                        + " was not stored. Give every --property and --contender again on the command line.");
            }
            Matcher mistyped =
                    LIKE_A_PLACEHOLDER.matcher(PLACEHOLDER.matcher(parts[1]).replaceAll(""));
            if (mistyped.find()) {
                throw BadInputException.unknown(
                        "placeholder",
                        mistyped.group(),
                        PLACEHOLDERS.stream().map(name -> "{{" + name + "}}").toList());
            }
            properties.put(parts[0], parts[1]);
        }
        return properties;
    }

    /** The properties as they may be shown and stored. */
    public static Map<String, String> hidden(Map<String, String> properties) {
        Map<String, String> shown = new LinkedHashMap<>();
        properties.forEach((name, value) -> shown.put(
                name,
                PLACEHOLDER.matcher(value).matches()
                        ? value
                        : Passwords.hideInArgument(name + "=" + value).substring(name.length() + 1)));
        return shown;
    }

    /** Its system properties. */
    public Map<String, String> properties() {
        Map<String, String> properties = new LinkedHashMap<>(options);
        properties.remove(DRIVER);
        return properties;
    }

    /** The release of the driver that the user asked for, as in {@code pgjdbc@42.7.3}. */
    public Optional<String> askedDriver() {
        return Optional.ofNullable(options.get(DRIVER));
    }

    /** The last arguments of {@code java}. A class loader asks its parent first, so a driver on the class path wins over one inside the jar. */
    public List<String> startArguments() {
        return driverJars.isEmpty()
                ? List.of("-jar", jar.toString())
                : List.of(
                        "-cp",
                        classPath().map(Path::toString).collect(joining(File.pathSeparator)),
                        attribute(jar, "Main-Class").orElseThrow());
    }

    /** The packages of the service's own code, each with a dot after it. */
    public List<String> ownPackages() throws IOException {
        if (!isQuarkusLauncher()) {
            return List.of(attribute(jar, "Start-Class")
                    .or(() -> attribute(jar, "Main-Class"))
                    .orElseThrow()
                    .replaceFirst("(?<=\\.)[^.]*$", ""));
        }
        Set<String> packages = new TreeSet<>();
        for (Path own : ownJars()) {
            try (JarFile file = new JarFile(own.toFile())) {
                file.stream()
                        .map(JarEntry::getName)
                        .filter(name -> name.matches(".+/.+\\.class"))
                        .forEach(name ->
                                packages.add(name.replaceFirst("[^/]*$", "").replace('/', '.')));
            }
        }
        return List.copyOf(packages);
    }

    /** The jars with its own code and settings. */
    public List<Path> ownJars() {
        return isQuarkusLauncher() ? jarsUnder(jar.resolveSibling("app")) : List.of(jar);
    }

    /** Quarkus builds a folder, in which the jar that is run only starts the others. */
    private boolean isQuarkusLauncher() {
        return attribute(jar, "Main-Class").equals(Optional.of("io.quarkus.bootstrap.runner.QuarkusEntryPoint"));
    }

    private static List<Path> jarsUnder(Path folder) {
        return !Files.isDirectory(folder)
                ? List.of()
                : FileUtils.listFiles(folder.toFile(), new String[] {"jar"}, true).stream()
                        .map(File::toPath)
                        .sorted()
                        .toList();
    }

    @Override
    public List<Path> jars() {
        Stream<Path> rest = Stream.of("app", "lib", "quarkus")
                .filter(any -> isQuarkusLauncher())
                .flatMap(name -> jarsUnder(jar.resolveSibling(name)).stream());
        return Stream.concat(classPath(), rest).toList();
    }

    private Stream<Path> classPath() {
        return Stream.concat(driverJars.stream(), Stream.of(jar));
    }

    @Override
    public List<String> usualJvmArguments() {
        return JVM;
    }

    @Override
    public List<Object> identity() {
        return List.of(label, new TreeMap<>(hidden(options)));
    }

    /** Its own pool is not known before it starts, and is taken to be HikariCP's usual one. */
    @Override
    public int connections(@Nullable Integer askedPool) {
        return requireNonNullElse(askedPool, Options.EQUAL_POOL);
    }

    @Override
    public boolean takesShortLogins() {
        return false;
    }

    @Override
    public ServiceContender labelled(String other) {
        return new ServiceContender(other, jar, options, driverJars, ownJvmArguments);
    }

    @Override
    public ServiceContender withOwnJvmArguments(List<String> own) {
        return new ServiceContender(label, jar, options, driverJars, own);
    }

    @Override
    public String toString() {
        return label;
    }

    private static Optional<String> attribute(Path jar, String name) {
        if (!Files.isRegularFile(jar)) {
            throw new BadInputException("There is no jar at " + jar + ". Build it first.");
        }
        try (JarFile file = new JarFile(jar.toFile())) {
            return Optional.ofNullable(file.getManifest())
                    .map(manifest -> manifest.getMainAttributes().getValue(name));
        } catch (IOException e) {
            throw new BadInputException(jar + " cannot be read as a jar (" + e.getMessage() + "). Build it again.", e);
        }
    }
}
