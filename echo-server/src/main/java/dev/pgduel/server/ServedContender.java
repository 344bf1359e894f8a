package dev.pgduel.server;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.harness.catalog.ContenderSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/**
 * The contender that this process serves, with the server's own options taken out of it.
 *
 * @param builtIn null for {@code none}
 * @param handicap CPU time that every request burns, for checking that a run finds a known slowdown
 */
record ServedContender(
        String name, @Nullable BuiltIn builtIn, boolean mvc, Duration handicap, Map<String, String> options) {
    private static final List<String> STACKS = List.of("webflux", "mvc");

    static ServedContender of(Environment environment) {
        ContenderSpec contender =
                ContenderSpec.parse(environment.getProperty("pgduel.contender", EchoProperties.DEFAULT_CONTENDER));
        Map<String, String> options = new HashMap<>(contender.options());
        String stack = requireNonNullElse(options.remove("stack"), environment.getProperty("pgduel.stack", "webflux"));
        if (!STACKS.contains(stack)) {
            throw BadInputException.unknown("stack", stack, STACKS);
        }
        if (contender.version() != null) {
            throw new BadInputException(
                    "On its own the server runs the built-in releases. Use pgduel serve for " + contender + ".");
        }
        Duration handicap = Durations.parse(requireNonNullElse(options.remove("handicap"), "0"));
        if (!contender.name().equals("none")) {
            BuiltIn builtIn = Catalog.near(Catalog.jarOf(EchoServer.class)).named(contender.name());
            return new ServedContender(
                    contender.name(), builtIn, stack.equals("mvc"), handicap, builtIn.optionsWith(options));
        }
        for (String option : options.keySet()) {
            throw BadInputException.unknown("option of none", option, List.of("stack", "handicap"));
        }
        return new ServedContender(contender.name(), null, stack.equals("mvc"), handicap, Map.of());
    }

    String stack() {
        return mvc ? "mvc" : "webflux";
    }
}
