package dev.pgduel.runner.scenario;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.testbed.MavenRepository;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A contender that is the user's own service. Its last jar is the service, and any before that is a release of the driver. */
public final class ServiceJar {
    /** The option that names a release of the driver. All others are system properties. */
    public static final String DRIVER = "driver";

    private static final List<String> PLACEHOLDERS =
            List.of("jdbcUrl", "r2dbcUrl", "dbHost", "dbPort", "dbName", "dbUser", "dbPassword", "port");

    /** What a property's value may hold to name the port or the database that the service is given. */
    public static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(" + String.join("|", PLACEHOLDERS) + ")}}");

    /** Other text in double braces may be a template of the service's own. */
    private static final Pattern LIKE_A_PLACEHOLDER =
            Pattern.compile("(?i)\\{\\{\\s*(jdbc|r2dbc|db|port\\b)[\\w-]*\\s*}}");

    private static final Pattern HEAD = Pattern.compile("(?is)(?:([^=/\\\\]+)=)?(.+\\.[jw]ar)");
    private static final Pattern RELEASE = Pattern.compile("pgjdbc@([\\w.-]+)");

    private ServiceJar() {}

    /** Reads {@code [LABEL=]JAR[,PROPERTY=VALUE…]}. The spec's version is the jar. */
    public static ContenderSpec parse(String text) {
        List<String> parts = List.of(text.strip().split(",\\s*(?=[\\w.\\[\\]-]+=)", -1));
        Matcher head = HEAD.matcher(parts.get(0));
        if (!head.matches()) {
            throw new BadInputException(
                    "Give --contender the executable jar of your service, as [LABEL=]JAR[,PROPERTY=VALUE...].");
        }
        Path jar = Path.of(head.group(2)).toAbsolutePath().normalize();
        String label = head.group(1) != null
                ? head.group(1)
                : String.valueOf(jar.getFileName()).replaceFirst("\\.\\w+$", "");
        return new ContenderSpec(
                ContenderSpec.checkedLabel(label),
                Manifest.SERVICE,
                jar.toString(),
                properties(parts.subList(1, parts.size())));
    }

    /** Reads each {@code NAME=VALUE}. */
    public static Map<String, String> properties(List<String> written) {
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

    /** The form that {@link #parse} reads, without its secrets. */
    public static String stored(ContenderSpec spec) {
        return spec.label() + "=" + spec.version()
                + hidden(spec.options()).entrySet().stream()
                        .map(each -> "," + each)
                        .collect(joining());
    }

    static Contender contender(ContenderSpec written) {
        Path jar = Path.of(String.valueOf(written.version()));
        if (attribute(jar, "Main-Class").isEmpty()) {
            throw new BadInputException(
                    jar
                            + " has no Main-Class, so java -jar cannot run it. Give the executable jar, which holds its libraries.");
        }
        List<Path> jars = new ArrayList<>();
        String driver = written.options().get(DRIVER);
        if (driver != null) {
            Matcher release = RELEASE.matcher(driver);
            if (!release.matches()) {
                throw new BadInputException(
                        "Write another release of the driver as driver=pgjdbc@42.7.3. For another driver, build a second jar.");
            }
            MavenRepository.fetch("org.postgresql:postgresql:" + release.group(1)).stream()
                    .filter(each -> String.valueOf(each.getFileName()).startsWith("postgresql-"))
                    .forEach(jars::add);
        }
        jars.add(jar);
        ContenderSpec shown =
                new ContenderSpec(written.label(), written.name(), written.version(), hidden(written.options()));
        return new Contender(
                shown, Contender.Kind.SERVICE, Manifest.SERVICE, jars, written.options(), 0, List.of(), List.of());
    }

    public static Map<String, String> properties(Contender service) {
        Map<String, String> properties = new LinkedHashMap<>(service.options());
        properties.remove(DRIVER);
        return properties;
    }

    /** The last arguments of {@code java}. A class loader asks its parent first, so a driver on the class path wins over one inside the jar. */
    public static List<String> startArguments(Contender service) {
        return service.jars().size() == 1
                ? List.of("-jar", jar(service).toString())
                : List.of(
                        "-cp",
                        service.jars().stream().map(Path::toString).collect(joining(File.pathSeparator)),
                        attribute(jar(service), "Main-Class").orElseThrow());
    }

    /** The package of the service's own main class, with a dot after it. */
    public static String ownPackage(Contender service) {
        return attribute(jar(service), "Start-Class")
                .or(() -> attribute(jar(service), "Main-Class"))
                .orElseThrow()
                .replaceFirst("(?<=\\.)[^.]*$", "");
    }

    private static Path jar(Contender service) {
        return service.jars().get(service.jars().size() - 1);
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
