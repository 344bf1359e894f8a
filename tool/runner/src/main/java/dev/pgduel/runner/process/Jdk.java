package dev.pgduel.runner.process;

import dev.pgduel.api.BadInputException;
import dev.pgduel.testbed.Programs;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JDK that contenders are measured on. */
public record Jdk(Path java, int feature, String version, String name, String vendor) {
    /** The arguments of every measured JVM. */
    public static final List<String> MEASURED_ARGUMENTS = List.of(
            "-Xms256m", "-Xmx256m", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch", "--enable-native-access=ALL-UNNAMED");

    /** The variables from which a JVM takes further arguments. */
    public static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS");

    /** The JDK in a folder, or the one in use. */
    public static Jdk at(@Nullable Path home) {
        if (home == null) {
            return of(Path.of(System.getProperty("java.home"), "bin", "java"), System.getProperties()::getProperty);
        }
        Path java = home.toAbsolutePath().resolve("bin/java");
        Programs.Exit shown = Programs.run(List.of(java.toString(), "-XshowSettings:properties", "-version"));
        if (shown.status() != 0) {
            throw new BadInputException(
                    "Cannot run " + java + ". Give --jdk the folder of a JDK, the one that holds bin/java.");
        }
        Map<String, String> properties = new HashMap<>();
        shown.output()
                .lines()
                .map(line -> line.strip().split(" = ", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> properties.put(pair[0], pair[1]));
        Jdk jdk = of(java, key -> properties.getOrDefault(key, "0"));
        if (jdk.feature < 17) {
            throw new BadInputException(home + " is JDK " + jdk.version + ". Give --jdk a JDK of 17 or later.");
        }
        return jdk;
    }

    private static Jdk of(Path java, UnaryOperator<String> property) {
        return new Jdk(
                java,
                (int) Double.parseDouble(property.apply("java.specification.version")),
                property.apply("java.version"),
                property.apply("java.vm.name"),
                property.apply("java.vendor"));
    }

    /** A command for this JDK that inherits the user's variables, but no JVM options, so the recorded ones are the truth. */
    public ProcessBuilder serviceCommand(List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(java.toString()), arguments.stream()).toList());
        builder.environment().keySet().removeAll(OPTION_VARIABLES);
        return builder;
    }

    /** A command for one of pgduel's own JVMs, which inherits no libpq settings either. */
    public ProcessBuilder command(List<String> arguments) {
        ProcessBuilder builder = serviceCommand(arguments);
        builder.environment().keySet().removeIf(variable -> variable.startsWith("PG"));
        // Nor does it find libpq's files: beside a root.crt, the "require" that a "prefer" was settled into would
        // verify.
        builder.environment().put("HOME", Programs.NOWHERE);
        return builder;
    }
}
