package dev.pgduel.results.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.regex.Pattern;

/** Gives a manifest of an earlier release the fields that it lacks. The options in its run's scenario say what they were. */
final class Migration {
    private Migration() {}

    static void complete(ObjectNode manifest, String scenario) {
        if (!manifest.has("workloadName")) {
            manifest.put(
                    "workloadName",
                    option(scenario, "requests")
                            .map(any -> "requests")
                            .or(() -> option(scenario, "script").map(any -> "scripts"))
                            .or(() -> option(scenario, "sql").map(any -> "sql"))
                            .or(() -> option(scenario, "workload"))
                            .orElse("echo"));
        }
        if (manifest.get("server") instanceof ObjectNode server && !server.has("isPrivate")) {
            server.put("isPrivate", option(scenario, "db").isEmpty());
        }
    }

    private static Optional<String> option(String scenario, String name) {
        return Pattern.compile("(?m)^" + name + ": *(.*)")
                .matcher(scenario)
                .results()
                .findFirst()
                .map(found -> found.group(1).strip());
    }
}
