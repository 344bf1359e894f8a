package dev.pgduel.runner.scenario;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Setup;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.harness.catalog.DriverLoader;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.workload.Handicap;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.jmh.NoopClients;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.process.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A driver that is ready to run: what the user wrote, with its jars, its options and its JVM's arguments. Behind HTTP it
 * may also be {@code none}, an echo server with no driver.
 *
 * @param options the built-in contender's, with the user's over them
 * @param ownPool the pool that those options ask for, or 0
 * @param ownJvmArguments those of {@code --jvm-arg}
 */
public record DriverContender(
        ContenderSpec spec,
        String driver,
        List<Path> jars,
        Map<String, String> options,
        int ownPool,
        List<String> ownJvmArguments)
        implements Contender {

    /** The name of a contender whose driver is in the user's own jars. */
    public static final String OWN_NAME = "own";

    /** The contenders that answer an echo at once, and so show what the harness itself costs. */
    private static final Map<String, Class<?>> NOOPS =
            Map.of("noop-blocking", NoopClients.Blocking.class, "noop-async", NoopClients.Async.class);

    /** The largest pool that any library ships with. */
    private static final int SHIPPED_POOL = 10;

    /** The oldest JDK that can run it. */
    static int leastJdk(ContenderSpec spec) {
        boolean builtIn = !spec.name().equals(Manifest.NO_DATABASE)
                && !spec.name().equals(OWN_NAME)
                && !NOOPS.containsKey(spec.name());
        return builtIn ? Distribution.catalog().named(spec.name()).leastJdk() : 0;
    }

    /** Finds the jars, and fetches them if the user named another release. */
    public static DriverContender of(ContenderSpec written, ServerChoice server) {
        if (written.name().equals(Manifest.NO_DATABASE)) {
            return new DriverContender(written, written.name(), List.of(), written.options(), 0, List.of());
        }
        if (written.name().equals(OWN_NAME)) {
            return own(written);
        }
        Class<?> noop = NOOPS.get(written.name());
        if (noop != null) {
            return new DriverContender(
                    written,
                    noop.getName(),
                    List.of(Distribution.file("benchmarks.jar")),
                    written.options(),
                    0,
                    List.of());
        }
        BuiltIn builtIn = Distribution.catalog().named(written.name());
        // Its library's settings in the URL become its options, and are stored as those.
        Map<String, String> given = new LinkedHashMap<>(
                server.url() == null ? Map.of() : server.url().byDriver().getOrDefault(builtIn.wraps(), Map.of()));
        given.putAll(written.options());
        ContenderSpec spec = new ContenderSpec(
                written.label(),
                written.name(),
                written.localJar().map(Path::toString).orElse(written.version()),
                given);
        Map<String, String> options = builtIn.optionsWith(given);
        options.keySet().removeAll(Set.of(DriverJars.POOL_VERSION, DriverJars.DRIVER_VERSION));
        int ownPool = options.entrySet().stream()
                .filter(option -> option.getKey().equalsIgnoreCase(builtIn.poolOption())
                        && option.getValue().matches("\\d{1,4}"))
                .mapToInt(option -> Integer.parseInt(option.getValue()))
                .max()
                .orElse(0);
        return new DriverContender(spec, builtIn.driver(), DriverJars.of(builtIn, spec), options, ownPool, List.of());
    }

    private static DriverContender own(ContenderSpec written) {
        Map<String, String> options = new LinkedHashMap<>(written.options());
        String jar = options.remove("jar");
        String type = options.remove("class");
        if (jar == null || type == null || written.version() != null) {
            throw new BadInputException(
                    "Write a driver of your own as --contender LABEL=own,jar=JAR_OR_FOLDER,class=DRIVER_CLASS.");
        }
        Path path = Path.of(jar).toAbsolutePath().normalize();
        List<Path> jars = Files.isDirectory(path)
                ? Catalog.jarsIn(path)
                : Stream.of(path).filter(Files::isRegularFile).toList();
        if (jars.isEmpty()) {
            throw new BadInputException("There is no jar at " + path
                    + ". Give jar= your driver's jar, or a folder with it and its libraries.");
        }
        Map<String, String> stored = new LinkedHashMap<>(written.options());
        stored.put("jar", path.toString());
        DriverContender own = new DriverContender(
                new ContenderSpec(written.label(), OWN_NAME, null, stored), type, jars, options, 0, List.of());
        own.load(); // Refuses a class that is not there, before a server is started.
        return own;
    }

    /** Loads its driver into this JVM, apart from pgduel's libraries. */
    public Driver load() {
        return DriverLoader.isolated(jars, driver);
    }

    /** Of jars that differ only in their version, the first. */
    public static List<Path> firstOfEach(Stream<Path> jars) {
        Map<String, Path> byArtifact = new LinkedHashMap<>();
        jars.forEach(jar -> byArtifact.putIfAbsent(Manifest.Jar.artifact(String.valueOf(jar.getFileName())), jar));
        return List.copyOf(byArtifact.values());
    }

    @Override
    public String label() {
        return spec.label();
    }

    public boolean hasDriver() {
        return !isCeiling();
    }

    @Override
    public boolean isCeiling() {
        return spec.name().equals(Manifest.NO_DATABASE);
    }

    @Override
    public boolean takesShortLogins() {
        return !hasDriver()
                || (spec.version() == null
                        && !spec.options().containsKey(DriverJars.DRIVER_VERSION)
                        && driver.matches("pgjdbc(-agroal)?|spring-jdbc|(spring-)?r2dbc|vertx"));
    }

    /** The order that opens its one client in a JVM of its own. */
    public Order.Open opening(Database database, Options opened, WorkloadSpec workload, long seed) {
        return new Order.Open(
                jars.stream().map(Path::toString).toList(),
                driver,
                List.of(new Order.Route(database.url(), opened)),
                workload,
                seed,
                handicap(),
                false);
    }

    /** Returns a copy under another label, with more options. */
    public DriverContender variant(String label, Map<String, String> more) {
        Map<String, String> written = new LinkedHashMap<>(spec.options());
        written.putAll(more);
        Map<String, String> all = new LinkedHashMap<>(options);
        all.putAll(more);
        return new DriverContender(
                new ContenderSpec(label, spec.name(), spec.version(), written),
                driver,
                jars,
                all,
                ownPool,
                ownJvmArguments);
    }

    @Override
    public DriverContender labelled(String label) {
        return new DriverContender(spec.labelled(label), driver, jars, options, ownPool, ownJvmArguments);
    }

    @Override
    public DriverContender withOwnJvmArguments(List<String> own) {
        return new DriverContender(spec, driver, jars, options, ownPool, own);
    }

    @Override
    public List<String> usualJvmArguments() {
        return Jdk.MEASURED_ARGUMENTS;
    }

    @Override
    public List<Object> identity() {
        return List.of(label(), driver, new TreeMap<>(options));
    }

    /** The CPU time that every call burns. */
    public Duration handicap() {
        return Durations.parse(options.getOrDefault(Handicap.OPTION, "0"));
    }

    /** The options without the handicap, which is pgduel's own. */
    public Map<String, String> driverOptions() {
        Map<String, String> own = new HashMap<>(options);
        own.remove(Handicap.OPTION);
        return own;
    }

    /** The options without those of the echo server and the caller, which change nothing on the wire. */
    public Map<String, String> wireOptions() {
        Map<String, String> own = driverOptions();
        own.keySet().removeAll(Set.of("stack", "virtualThreads"));
        return own;
    }

    /** The connections of one client. An option may raise its pool above the one that was asked for. */
    @Override
    public int connections(@Nullable Integer askedPool) {
        return hasDriver() ? Math.max(ownPool, requireNonNullElse(askedPool, SHIPPED_POOL)) : 0;
    }

    /** The contender as it really ran. Its pool is recorded where that is not the one asked for. */
    public Manifest.Entry entry(Setup setup, @Nullable Integer askedPool, Map<String, String> more, List<Path> loaded)
            throws IOException {
        Map<String, String> settings = new TreeMap<>(setup.details());
        settings.putAll(spec.options());
        settings.putAll(more);
        spec.localJar().ifPresent(jar -> settings.put("jar", String.valueOf(jar.getFileName())));
        if (!ownJvmArguments.isEmpty()) {
            settings.put(JVM_ARGUMENTS, shownJvmArguments());
        }

        Integer pool = Objects.equals(askedPool, setup.pool()) || !hasDriver() ? null : setup.pool();
        return new Manifest.Entry(
                label(), spec.name(), driver, pool, setup.pipelined(), settings, Contender.hashed(loaded));
    }
}
