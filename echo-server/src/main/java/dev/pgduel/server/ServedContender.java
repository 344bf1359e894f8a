package dev.pgduel.server;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.harness.catalog.ContenderSpec;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/**
 * The contender that this process serves, with the server's own options taken out of it.
 *
 * @param driver null for {@code none}
 * @param handicap CPU time that every request burns, for checking that a run finds a known slowdown
 */
record ServedContender(
        String name,
        @Nullable String driver,
        List<Path> jars,
        boolean mvc,
        Duration handicap,
        Map<String, String> options) {
    private static final List<String> STACKS = List.of("webflux", "mvc");

    static ServedContender of(Environment environment) {
        ContenderSpec contender =
                ContenderSpec.parse(environment.getProperty("pgduel.contender", EchoProperties.DEFAULT_CONTENDER));
        Map<String, String> options = new HashMap<>(contender.options());
        String stack = requireNonNullElse(options.remove("stack"), environment.getProperty("pgduel.stack", "webflux"));
        if (!STACKS.contains(stack)) {
            throw BadInputException.unknown("stack", stack, STACKS);
        }
        // pgduel names the driver and its jars itself, since they may be another release or the user's own.
        String driver = environment.getProperty("pgduel.driver");
        if (contender.version() != null) {
            throw new BadInputException(
                    "On its own the server runs the built-in releases. Use pgduel serve for " + contender + ".");
        }
        Duration handicap = Durations.parse(requireNonNullElse(options.remove("handicap"), "0"));
        if (driver != null) {
            List<Path> jars = Arrays.stream(
                            environment.getRequiredProperty("pgduel.jars").split(File.pathSeparator, -1))
                    .map(Path::of)
                    .toList();
            return new ServedContender(contender.name(), driver, jars, stack.equals("mvc"), handicap, options);
        }
        if (!contender.name().equals("none")) {
            BuiltIn builtIn = Catalog.near(Catalog.jarOf(EchoServer.class)).named(contender.name());
            return new ServedContender(
                    contender.name(),
                    builtIn.driver(),
                    builtIn.jars(),
                    stack.equals("mvc"),
                    handicap,
                    builtIn.optionsWith(options));
        }
        for (String option : options.keySet()) {
            throw BadInputException.unknown("option of none", option, List.of("stack", "handicap"));
        }
        return new ServedContender(contender.name(), null, List.of(), stack.equals("mvc"), handicap, Map.of());
    }

    String stack() {
        return mvc ? "mvc" : "webflux";
    }
}
